/* A bit for each line of a chunk. */
#ifndef MSGCON_MODEL_BITS_H
#define MSGCON_MODEL_BITS_H

#include "model/store.h"

typedef enum direction {
    BACKWARD = -1,
    FORWARD = 1,
} direction;

static inline bool bits_get(const uint64_t *bits, uint32_t index) {
    return bits[index / 64] >> index % 64 & 1;
}

/* Sets a bit if `truth`, and else leaves it. */
static inline void bits_add(uint64_t *bits, uint32_t index, bool truth) {
    bits[index / 64] |= (uint64_t)truth << index % 64;
}

/* Moves *index to the nearest set bit in a direction, itself included. It may start outside the
 * chunk on the side that it moves towards. */
static inline bool bits_find(const uint64_t *bits, int32_t *index, direction way) {
    for (int32_t at = *index; at >= 0 && at < CHUNK_LINES;) {
        const int32_t base = at & ~63;
        const uint64_t word = bits[at / 64];
        const uint64_t ahead = way == FORWARD ? word >> (at - base) : word << (63 - (at - base));
        if (ahead) {
            *index = way == FORWARD ? at + __builtin_ctzll(ahead) : at - __builtin_clzll(ahead);
            return true;
        }
        at = way == FORWARD ? base + 64 : base - 1;
    }
    return false;
}

#endif
