/* lmsg_start and lmsg_stop: settings, the one run, and what exit and fork do to it. */
#include "base/allocate.h"
#include "control/lifetime.h"
#include "lifecycle/service.h"
#include "log/alerts.h"
#include "log/channel.h"
#include "log/channels.h"
#include "log/rings.h"
#include "log/sites.h"
#include "log/writer.h"

/* Held throughout starting and stopping, so that a second thread's exit() waits for the first's. */
static lmsg_mutex lock = LMSG_MUTEX_INITIALIZER;
static lmsg_service *service;

static lmsg_mutex *const log_locks[] = {&lmsg_channels_lock, &lmsg_sites_lock, &lmsg_rings_lock,
                                        &lmsg_alerts_lock};

static void before_fork(void) {
    if (lmsg_log_forked) {
        return;
    }
    lmsg_mutex_lock(&lock);
    lmsg_control_before_fork();
    for (size_t i = 0; i < LMSG_COUNT_OF(log_locks); i++) {
        lmsg_mutex_lock(log_locks[i]);
    }
}

/* The child of a game that is not running is left as it is, and may start libmsg itself. */
static void after_fork(bool in_child) {
    if (lmsg_log_forked) {
        return;
    }
    for (size_t i = 0; i < LMSG_COUNT_OF(log_locks); i++) {
        lmsg_mutex_unlock(log_locks[i]);
    }
    lmsg_control_after_fork();
    if (in_child) {
        lmsg_log_forked = service != nullptr;
        lmsg_alerts_after_fork();
        lmsg_writer_leave();
    }
    lmsg_mutex_unlock(&lock);
}

static const char *setting(const char *variable, const char *configured, lmsg_buffer *storage) {
    const char *value = lmsg_environment(variable, storage);
    return value ? value : configured && *configured ? configured : nullptr;
}

static void configure_levels(const char *list) {
    lmsg_buffer error = {};
    if (!lmsg_channels_configure(lmsg_slice_of(list), &error)) {
        lmsg_log_lack("the levels \"%s\" are ignored: %s", list, lmsg_buffer_text(&error));
    }
    lmsg_buffer_free(&error);
}

static int start(lmsg_config config) {
    lmsg_buffer storage[6] = {};
    config.name = setting("LMSG_NAME", config.name, &storage[0]);
    config.token = setting("LMSG_TOKEN", config.token, &storage[1]);
    config.folder = setting("LMSG_DIR", config.folder, &storage[2]);
    config.file = setting("LMSG_FILE", config.file, &storage[3]);
    configure_levels(setting("LMSG_LEVEL", config.level, &storage[4]));
    lmsg_buffer listen = {};
    lmsg_buffer_printf(&listen, "%s,%s", config.listen ? config.listen : "",
                       lmsg_slice_of(setting("LMSG_LISTEN", nullptr, &storage[5])).data);
    config.listen = lmsg_buffer_text(&listen);

    lmsg_control_start(config.frame_budget_us);
    const int error = listen.failed ? LMSG_ERROR_MEMORY : lmsg_service_start(&config, &service);
    if (error != 0) {
        lmsg_control_stop();
    }
    lmsg_buffer_free(&listen);
    for (size_t i = 0; i < LMSG_COUNT_OF(storage); i++) {
        lmsg_buffer_free(&storage[i]);
    }
    return error;
}

int lmsg_start(const lmsg_config *config) {
    static bool hooked;
    if (lmsg_log_forked) {
        return LMSG_ERROR_STATE;
    }
    lmsg_mutex_lock(&lock);
    if (!hooked) {
        hooked = true;
        lmsg_at_fork(before_fork, after_fork);
        lmsg_at_exit(lmsg_stop);
    }
    const int error = service ? LMSG_ERROR_STATE : start(config ? *config : (lmsg_config){});
    lmsg_mutex_unlock(&lock);
    return error;
}

static void stop(bool crashed) {
    /* A signal handler that exits from within libmsg leaves the last lines to the recorder. */
    if (lmsg_log_forked || lmsg_this_writer.internal || lmsg_locks_held > 0) {
        return;
    }
    lmsg_mutex_lock(&lock);
    if (service) {
        lmsg_control_stop();
        lmsg_service_stop(service, crashed);
        service = nullptr;
    }
    lmsg_mutex_unlock(&lock);
}

void lmsg_stop(void) {
    stop(false);
}

void lmsg_stop_crashed(void) {
    stop(true);
}

void lmsg_set_allocator(void *(*resize)(void *block, size_t old_size, size_t new_size, void *user),
                        void *user) {
    lmsg_allocate_with(resize, user);
}
