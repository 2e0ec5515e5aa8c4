/* Leaping with AVX2's vectors of 32 bytes, where the processor has them. */
#include "filter/needles.h"

#ifdef __x86_64__
#include <immintrin.h>

#define LANE_TARGET __attribute__((target("avx2")))
#define lane_mask(passed) ((uint64_t)(uint32_t)_mm256_movemask_epi8((__m256i)(passed)))
typedef int8_t lane __attribute__((vector_size(32), aligned(16))); /* as Windows aligns a stack */

#include "filter/leap_loop.h"

static LANE_TARGET const char *leap_wide(const needles *self, lmsg_slice block) {
    return leap(self, block);
}

needles_leap *needles_fastest_leap(void) {
    return __builtin_cpu_supports("avx2") ? leap_wide : needles_narrow_leap();
}
#else
needles_leap *needles_fastest_leap(void) {
    return needles_narrow_leap();
}
#endif
