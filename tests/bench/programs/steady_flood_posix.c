/* A game that logs a million lines a second, until it is ended or for a minute at most. */
#include <lmsg.h>

#include <time.h>

static double now_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

int main(void) {
    if (lmsg_start(&(lmsg_config){.name = "flood"}) != 0) {
        return 1;
    }
    const double start = now_seconds();
    for (int logged = 0; logged < 60 * 1000 * 1000;) {
        for (const int due = (int)((now_seconds() - start) * 1e6); logged < due; logged++) {
            LMSG_INFO("ai.path", "agent %d stuck at %.1f, %d", logged % 977, logged * 0.37, logged);
        }
        lmsg_frame();
        nanosleep(&(struct timespec){.tv_nsec = 1000 * 1000}, nullptr);
    }
    lmsg_stop();
    return 0;
}
