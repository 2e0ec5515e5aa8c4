/* The process, on POSIX: its name and processor, its end, its forks and its descriptors. */
#include "platform/platform.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    ADOPTED_LIMIT = 512
};

/* Zero is a free place, since an adopted descriptor is above 2. No lock: a child reads it as it was
 * at the instant of the fork. */
static _Atomic int adopted[ADOPTED_LIMIT];

static void (*after_fork)(bool in_child);
static void (*_Atomic on_exit_call)(void);

bool lmsg_cycle_counter_is_steady(void) {
    /* Linux keeps time by the counter only while its own checks find it steady. */
    lmsg_file file;
    if (lmsg_file_open("/sys/devices/system/clocksource/clocksource0/current_clocksource", &file)) {
        return false;
    }
    char name[8] = "";
    const bool steady = read((int)file, name, sizeof name - 1) > 0 && strcmp(name, "tsc\n") == 0;
    lmsg_file_close(file);
    return steady;
}

void lmsg_program_name(lmsg_buffer *out) {
#ifdef __linux__
    lmsg_slice name = lmsg_slice_of(program_invocation_short_name);
#else
    lmsg_slice name = lmsg_slice_of(getprogname());
#endif
    lmsg_buffer_append_slice(out, lmsg_slice_split(&name, '.'));
}

void lmsg_default_address(lmsg_buffer *out, const char *stem, [[maybe_unused]] const char *run) {
    lmsg_buffer_printf(out, "unix:%s.sock", stem);
}

void lmsg_at_exit(void (*ending)(void)) {
    atomic_store(&on_exit_call, ending);
}

/* Of all destructors, those with the lowest number run last. */
__attribute__((destructor(101))) static void at_exit(void) {
    void (*const ending)(void) = atomic_load(&on_exit_call);
    if (ending) {
        ending();
    }
}

static void after_fork_in_parent(void) {
    after_fork(false);
}

static void after_fork_in_child(void) {
    for (size_t i = 0; i < ADOPTED_LIMIT; i++) {
        const int descriptor = atomic_exchange(&adopted[i], 0);
        if (descriptor != 0) {
            close(descriptor);
        }
    }
    after_fork(true);
}

void lmsg_at_fork(void (*before)(void), void (*after)(bool in_child)) {
    after_fork = after;
    pthread_atfork(before, after_fork_in_parent, after_fork_in_child);
}

static bool replace_adopted(int from, int to) {
    for (size_t i = 0; i < ADOPTED_LIMIT; i++) {
        int expected = from;
        if (atomic_load(&adopted[i]) == from &&
            atomic_compare_exchange_strong(&adopted[i], &expected, to)) {
            return true;
        }
    }
    return false;
}

lmsg_file lmsg_descriptor_adopt(lmsg_file file) {
    int descriptor = (int)file;
    if (descriptor >= 0 && descriptor <= STDERR_FILENO) {
        descriptor = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        close((int)file);
    }
    if (descriptor < 0) {
        return LMSG_NO_FILE;
    }
    if (fcntl(descriptor, F_SETFD, FD_CLOEXEC) != 0 || !replace_adopted(0, descriptor)) {
        close(descriptor);
        return LMSG_NO_FILE;
    }
    return descriptor;
}

void lmsg_descriptor_forget(lmsg_file file) {
    replace_adopted((int)file, 0);
}

void lmsg_standard_error_write(lmsg_slice text) {
    struct pollfd stream = {.fd = STDERR_FILENO, .events = POLLOUT};
    ssize_t written = 1;
    while (text.length > 0 && written > 0 && poll(&stream, 1, 0) > 0) {
        written = write(STDERR_FILENO, text.data, LMSG_MIN(text.length, PIPE_BUF));
        text = lmsg_slice_after(text, (size_t)written);
    }
}

uint32_t lmsg_libuv_guard_begin(void) {
    uint32_t guard = 0;
    int descriptor;
    /* Read-only, so that the game's writes to a closed stream fail meanwhile, as they did before.
     */
    while ((descriptor = open("/dev/null", O_RDONLY | O_CLOEXEC)) >= 0 &&
           descriptor <= STDERR_FILENO) {
        guard |= 1U << descriptor;
    }
    lmsg_file_close(descriptor);
    return guard;
}

void lmsg_libuv_guard_end(uint32_t guard) {
    for (int descriptor = 0; descriptor <= STDERR_FILENO; descriptor++) {
        if (guard & 1U << descriptor) {
            close(descriptor);
        }
    }
}

bool lmsg_descriptors_are_spare(void) {
    enum {
        WANTED = 8
    };
    int held[WANTED];
    size_t count = 0;
    while (count < WANTED && (held[count] = open("/", O_RDONLY | O_CLOEXEC)) >= 0) {
        count++;
    }
    const bool spare = count == WANTED || (errno != EMFILE && errno != ENFILE);
    while (count > 0) {
        close(held[--count]);
    }
    return spare;
}
