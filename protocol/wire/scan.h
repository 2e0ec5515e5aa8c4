/* Looking at 64 bytes at once. A mask has bit i set where byte i passed a test. SSE2 does it where
 * there is such; elsewhere the compiler's own vectors do. */
#ifndef LMSG_WIRE_SCAN_H
#define LMSG_WIRE_SCAN_H

#include "base/compiler.h"

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum {
    LMSG_LANE_SIZE = 16,
    LMSG_WINDOW_SIZE = 4 * LMSG_LANE_SIZE,
};

/* Signed, so `lane < 0x20` also finds every byte that is not ASCII. */
typedef int8_t lmsg_lane __attribute__((vector_size(LMSG_LANE_SIZE)));

static LMSG_ALWAYS_INLINE lmsg_lane lmsg_lane_load(const char *bytes) {
    lmsg_lane loaded;
    memcpy(&loaded, bytes, sizeof loaded);
    return loaded;
}

/* The mask of a comparison's result. */
static LMSG_ALWAYS_INLINE uint64_t lmsg_lane_mask(lmsg_lane passed) {
#ifdef __SSE2__
    return (uint32_t)_mm_movemask_epi8((__m128i)passed);
#else
    const uint64_t low_bits = UINT64_C(0x0101010101010101);
    const uint64_t gather = UINT64_C(0x0102040810204080);
    uint64_t halves[2];
    memcpy(halves, &passed, sizeof halves);
    return ((halves[0] & low_bits) * gather) >> 56 | (((halves[1] & low_bits) * gather) >> 56) << 8;
#endif
}

/* Where `wanted` stands among the LMSG_WINDOW_SIZE bytes, which must all be readable. */
static LMSG_ALWAYS_INLINE uint64_t lmsg_window_find(const char *bytes, int8_t wanted) {
    return lmsg_lane_mask(lmsg_lane_load(bytes) == wanted) |
           lmsg_lane_mask(lmsg_lane_load(bytes + 16) == wanted) << 16 |
           lmsg_lane_mask(lmsg_lane_load(bytes + 32) == wanted) << 32 |
           lmsg_lane_mask(lmsg_lane_load(bytes + 48) == wanted) << 48;
}

/* The first set bit's index. The mask must not be 0. */
static LMSG_ALWAYS_INLINE size_t lmsg_mask_first(uint64_t mask) {
    return (size_t)__builtin_ctzll(mask);
}

#endif
