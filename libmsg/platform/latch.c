/* Waiting for a latch. */
#include "platform/latch.h"

enum {
    LOOKS = 200,
    YIELDS = 8,
};

void lmsg_latch_await(lmsg_latch *latch) {
    /* Relaxed: the exchange that follows does the acquiring. */
    for (uint32_t round = 0; atomic_load_explicit(latch, memory_order_relaxed); round++) {
        if (round >= LOOKS + YIELDS) {
            lmsg_thread_nap(); /* yielding would never let a holder of lower priority run */
        } else if (round >= LOOKS) {
            lmsg_thread_yield();
        }
    }
}
