/* Clocks, the process id and the environment, on POSIX. */
#include "system/system.h"

#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static int64_t read_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

uint64_t lmsg_clock_steady_ns(void) {
    return (uint64_t)read_clock(CLOCK_MONOTONIC);
}

int64_t lmsg_clock_unix_ns(void) {
    return read_clock(CLOCK_REALTIME);
}

uint32_t lmsg_process_id(void) {
    return (uint32_t)getpid();
}

const char *lmsg_environment(const char *name, lmsg_buffer *) {
    const char *value = getenv(name);
    return value && *value ? value : nullptr;
}
