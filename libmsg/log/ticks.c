/* Choosing the clock, and reading it beside the system's clocks. */
#include "log/ticks.h"

#include "platform/platform.h"

#include <stdlib.h>

#ifdef __x86_64__
constexpr bool HAS_CYCLE_COUNTER = true;
/* The processor may read the counter ahead of earlier instructions, unless this stands between. */
#define AWAIT_INSTRUCTIONS() __builtin_ia32_lfence()
#else
constexpr bool HAS_CYCLE_COUNTER = false;
#define AWAIT_INSTRUCTIONS() ((void)0)
#endif

bool lmsg_ticks_are_cycles;
lmsg_instant lmsg_ticks_origin;

void lmsg_ticks_choose(void) {
    if (lmsg_ticks_origin.steady_ns == 0) {
        lmsg_ticks_are_cycles = HAS_CYCLE_COUNTER &&
                                !lmsg_slice_is(lmsg_slice_of(getenv("LMSG_CLOCK")), "portable") &&
                                lmsg_cycle_counter_is_steady();
        lmsg_ticks_origin = lmsg_instant_now();
    }
}

void lmsg_ticks_pass(void) {
    AWAIT_INSTRUCTIONS();
    const uint64_t first = lmsg_ticks();
    while (lmsg_ticks() == first) {
    }
    AWAIT_INSTRUCTIONS();
}

lmsg_instant lmsg_instant_now(void) {
    /* The thread may be interrupted between two readings, so the quickest of a few tries counts. */
    lmsg_instant best = {};
    uint64_t shortest = UINT64_MAX;
    for (int attempt = 0; attempt < 3; attempt++) {
        const uint64_t before = lmsg_ticks();
        lmsg_instant instant = {0, lmsg_clock_steady_ns(), lmsg_clock_unix_ns()};
        const uint64_t taken = lmsg_ticks() - before;
        if (taken < shortest) {
            shortest = taken;
            instant.ticks = before + taken / 2;
            best = instant;
        }
    }
    return best;
}
