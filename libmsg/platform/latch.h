/* A lock for sections of a few instructions on a hot path. It costs one atomic exchange where a
 * mutex costs two and their calls, because nobody is woken: a thread that waits looks again. */
#ifndef LMSG_PLATFORM_LATCH_H
#define LMSG_PLATFORM_LATCH_H

#include "platform/platform.h"

#include <stdatomic.h>

/* A zeroed latch is free. Taking it acquires what the last holder's store released. */
typedef _Atomic bool lmsg_latch;

/* A game under ThreadSanitizer must be told of a latch, unless libmsg was built with it too. */
#ifdef __ELF__
__attribute__((weak)) void lmsg_sanitizer_acquire(lmsg_latch *latch) __asm__("__tsan_acquire");
__attribute__((weak)) void lmsg_sanitizer_release(lmsg_latch *latch) __asm__("__tsan_release");
#define LMSG_TELL_SANITIZER(what, latch) (LMSG_UNLIKELY(what) ? what(latch) : (void)0)
#else
#define LMSG_TELL_SANITIZER(what, latch) ((void)0)
#endif

/* The slow half of lmsg_latch_take. */
void lmsg_latch_await(lmsg_latch *latch);

static inline void lmsg_latch_take(lmsg_latch *latch) {
    lmsg_locks_held++;
    while (LMSG_UNLIKELY(atomic_exchange_explicit(latch, true, memory_order_acquire))) {
        lmsg_latch_await(latch);
    }
    LMSG_TELL_SANITIZER(lmsg_sanitizer_acquire, latch);
}

static inline void lmsg_latch_release(lmsg_latch *latch) {
    LMSG_TELL_SANITIZER(lmsg_sanitizer_release, latch);
    atomic_store_explicit(latch, false, memory_order_release);
    lmsg_locks_held--;
}

#endif
