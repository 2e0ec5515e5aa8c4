/* Alerts to libmsg's thread. Every atomic here is sequentially consistent: a user counts itself in
 * and then loads the target, and connecting stores the target and then waits for the count. */
#include "log/alerts.h"

#include "log/log.h"

#include <lmsg.h>

lmsg_mutex lmsg_alerts_lock = LMSG_MUTEX_INITIALIZER;

static const lmsg_alert_target *_Atomic connected;
static _Atomic uint32_t
    users[2]; /* by turn, so that a wait for one count is not kept up by new users */
static _Atomic uint32_t turn;
static _Atomic bool wake_pending;
static _Atomic uint64_t dropped_meanwhile;

/* The count that this thread is in: it cannot wait for itself if a signal handler stops libmsg. */
static LMSG_THREAD_LOCAL _Atomic uint32_t *volatile entered;

static lmsg_buffer lacks; /* under the lock */
static _Atomic bool any_lacks;

static _Atomic uint32_t *enter(void) {
    _Atomic uint32_t *count = &users[atomic_load(&turn) % 2];
    entered = count;
    atomic_fetch_add(count, 1);
    return count;
}

static void leave(_Atomic uint32_t *count) {
    atomic_fetch_sub(count, 1);
    entered = nullptr;
}

void lmsg_alerts_connect(const lmsg_alert_target *target) {
    atomic_store(&connected, target);
    for (size_t i = 0; i < LMSG_COUNT_OF(users); i++) {
        const _Atomic uint32_t *count = &users[atomic_fetch_add(&turn, 1) % 2];
        while (atomic_load(count) > (entered == count)) {
            lmsg_thread_yield();
        }
    }
    if (target) {
        atomic_fetch_add(target->dropped, atomic_exchange(&dropped_meanwhile, 0));
    }
}

void lmsg_alerts_after_fork(void) {
    atomic_store(&connected, nullptr);
    atomic_store(&users[0], 0);
    atomic_store(&users[1], 0);
}

static void wake_target(void) {
    _Atomic uint32_t *count = enter();
    const lmsg_alert_target *target = atomic_load(&connected);
    if (target) {
        target->wake(target->user);
    }
    leave(count);
}

void lmsg_log_wake(void) {
    /* libuv's loop spins until a wake-up in progress is over, so one must never be left half done
     * by a signal handler that calls exit(). */
    if (!atomic_exchange(&wake_pending, true)) {
        lmsg_run_uninterrupted(wake_target);
    }
}

void lmsg_alerts_awake(void) {
    atomic_exchange(&wake_pending, false);
}

void lmsg_log_drop(void) {
    _Atomic uint32_t *count = enter();
    const lmsg_alert_target *target = atomic_load(&connected);
    atomic_fetch_add(target ? target->dropped : &dropped_meanwhile, 1);
    leave(count);
}

void lmsg_log_lack(const char *format, ...) {
    lmsg_buffer text = {};
    va_list arguments;
    va_start(arguments, format);
    lmsg_buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    const char *said = text.failed ? format : lmsg_buffer_text(&text);
    lmsg_write(LMSG_LEVEL_WARN, "lmsg", said, strlen(said));
    lmsg_mutex_lock(&lmsg_alerts_lock);
    lmsg_buffer_printf(&lacks, "lmsg: %s\n", said);
    atomic_store(&any_lacks, true);
    lmsg_mutex_unlock(&lmsg_alerts_lock);
    lmsg_buffer_free(&text);
}

void lmsg_alerts_print_lacks(void) {
    if (!atomic_load(&any_lacks)) {
        return;
    }
    lmsg_mutex_lock(&lmsg_alerts_lock);
    lmsg_buffer taken = lacks;
    lacks = (lmsg_buffer){};
    atomic_store(&any_lacks, false);
    lmsg_mutex_unlock(&lmsg_alerts_lock);
    lmsg_standard_error_write(lmsg_buffer_slice(&taken));
    lmsg_buffer_free(&taken);
}
