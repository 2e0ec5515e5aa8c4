/* A game that logs the system clock, read just before and just after a log call, for COUNT rounds.
 * Half-way it sets the wall clock by SECONDS, as this process sees it, and crashes at the end.
 *
 *     clocks_posix COUNT SECONDS */
#include <lmsg.h>

#include <dlfcn.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static atomic_long wall_clock_shift;
static int (*_Atomic system_clock)(clockid_t, struct timespec *);

/* Takes the place of the C library's, for libmsg and libuv too. */
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): those are reserved names */
int clock_gettime(clockid_t clock, struct timespec *now) {
    if (!system_clock) {
        int (*found)(clockid_t, struct timespec *);
        *(void **)&found = dlsym(RTLD_NEXT, "clock_gettime");
        system_clock = found;
    }
    const int result = system_clock(clock, now);
    now->tv_sec += clock == CLOCK_REALTIME ? atomic_load(&wall_clock_shift) : 0;
    return result;
}

static long long wall_clock_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return now.tv_sec * 1000000LL + now.tv_nsec / 1000;
}

static void log_the_time(void) {
    LMSG_INFO("before", "%lld", wall_clock_us());
    LMSG_INFO("after", "%lld", wall_clock_us());
}

int main(int argc, char **argv) {
    if (argc < 3) {
        return 2;
    }
    const long count = strtol(argv[1], nullptr, 10);
    log_the_time();
    lmsg_start(&(lmsg_config){.name = "clocks"});
    for (long round = 1; round < count; round++) {
        usleep(10000);
        if (round == count / 2) {
            lmsg_flush();
            atomic_store(&wall_clock_shift, strtol(argv[2], nullptr, 10));
        }
        log_the_time();
    }
    raise(SIGKILL);
}
