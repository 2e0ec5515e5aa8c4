/* The clock of a log call: the processor's cycle counter where that is steady, else the system's.
 */
#ifndef LMSG_LOG_TICKS_H
#define LMSG_LOG_TICKS_H

#include "system/system.h"

/* The same instant on all three clocks. */
typedef struct lmsg_instant {
    uint64_t ticks;
    uint64_t steady_ns;
    int64_t unix_ns;
} lmsg_instant;

/* Written once, by lmsg_ticks_choose. */
extern bool lmsg_ticks_are_cycles;
extern lmsg_instant lmsg_ticks_origin;

/* Must precede a thread's first reading, under the rings' lock. Only the first call does anything.
 */
void lmsg_ticks_choose(void);

/* Only where ticks are cycles. */
static inline uint64_t lmsg_cycles(void) {
#ifdef __x86_64__
    return __builtin_ia32_rdtsc();
#else
    return 0;
#endif
}

static inline uint64_t lmsg_ticks(void) {
    return LMSG_LIKELY(lmsg_ticks_are_cycles) ? lmsg_cycles() : lmsg_clock_steady_ns();
}

/* Returns once the clock has moved on, so that what is stamped next sorts after all that is done.
 */
void lmsg_ticks_pass(void);

lmsg_instant lmsg_instant_now(void);

#endif
