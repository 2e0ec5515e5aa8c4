/* Calibration. Each rate is that of the span just ended, in which the waiting entries were stamped,
 * so errors do not add up however long the game runs. */
#include "stream/timebase.h"

enum {
    SHORTEST_SPAN_NS = 50 * 1000,
    LONGEST_SPAN_NS = 100 * 1000 * 1000,
};
constexpr double JITTER_NS = 100'000;

static void measure(lmsg_calibration *calibration) {
    lmsg_timebase *timebase = &calibration->timebase;
    const lmsg_instant now = lmsg_instant_now();
    const uint64_t span_ns = now.steady_ns - calibration->last.steady_ns;
    int64_t unix_ns = now.unix_ns;
    /* The counter may have been reset while the machine slept. The old rate then stands. */
    if (now.ticks > calibration->last.ticks) {
        const double ticks = (double)(now.ticks - calibration->last.ticks);
        /* Noise must not make a record older than the one before it. A set clock may. */
        const double ahead = (double)(timebase->unix_ns - unix_ns) + ticks * timebase->ns_per_tick;
        unix_ns += ahead > 0 && ahead < JITTER_NS ? (int64_t)ahead + 1 : 0;
        timebase->ns_per_tick = lmsg_ticks_are_cycles ? (double)span_ns / ticks : 1;
    }
    timebase->ticks = now.ticks;
    timebase->unix_ns = unix_ns;
    calibration->last = now;
    /* A rate is good for a few times as long as it took to measure. */
    calibration->due_ns = now.steady_ns + LMSG_MIN(4 * span_ns, (uint64_t)LONGEST_SPAN_NS);
}

void lmsg_calibration_start(lmsg_calibration *calibration) {
    *calibration = (lmsg_calibration){.last = lmsg_ticks_origin};
    while (lmsg_clock_steady_ns() - lmsg_ticks_origin.steady_ns < SHORTEST_SPAN_NS) {
    }
    measure(calibration);
}

bool lmsg_calibration_update(lmsg_calibration *calibration, uint64_t steady_ns) {
    const bool due = steady_ns >= calibration->due_ns;
    if (due) {
        measure(calibration);
    }
    return due;
}
