/* Exact arithmetic on the parts of a floating-point number, in 128 bits. */
#ifndef LMSG_FORMAT_SCALE_H
#define LMSG_FORMAT_SCALE_H

#include "format/digits.h"

/* mantissa * 2^exponent */
typedef struct lmsg_binary {
    uint64_t mantissa;
    int32_t exponent;
} lmsg_binary;

/* whole + fraction / 2^64. Bits too small to keep set the fraction's lowest, so it still tells
 * rightly whether it is nothing, under a half, a half or more. */
typedef struct lmsg_fixed {
    uint64_t whole;
    uint64_t fraction;
} lmsg_fixed;

#define LMSG_FIXED_HALF (UINT64_C(1) << 63)

/* The magnitude of an IEEE number with so many stored bits in its mantissa and its exponent. */
static inline lmsg_binary lmsg_binary_of(uint64_t bits, int32_t mantissa_bits,
                                         int32_t exponent_bits) {
    const uint64_t implied = UINT64_C(1) << mantissa_bits;
    const int32_t stored = (int32_t)(bits >> mantissa_bits & ((1U << exponent_bits) - 1));
    const int32_t bias = (1 << (exponent_bits - 1)) - 1 + mantissa_bits;
    return (lmsg_binary){(bits & (implied - 1)) | (stored ? implied : 0), stored + !stored - bias};
}

/* a * b / 2^64 */
static inline lmsg_fixed lmsg_fixed_product(uint64_t a, uint64_t b) {
#ifdef __SIZEOF_INT128__
    return (lmsg_fixed){(uint64_t)((__uint128_t)a * b >> 64), a * b};
#else
    const uint64_t low = (a & UINT32_MAX) * (b & UINT32_MAX);
    const uint64_t middle = (a >> 32) * (b & UINT32_MAX) + (low >> 32);
    const uint64_t other = (a & UINT32_MAX) * (b >> 32) + (middle & UINT32_MAX);
    return (lmsg_fixed){(a >> 32) * (b >> 32) + (middle >> 32) + (other >> 32), a * b};
#endif
}

/* To the nearest whole number, and a half to the even one. */
static inline uint64_t lmsg_fixed_round(lmsg_fixed number) {
    return number.whole + (number.fraction > LMSG_FIXED_HALF - (number.whole & 1));
}

/* The largest power of ten that is at most 2^exponent, for any exponent of a double. */
static inline int32_t lmsg_ten_power_below(int32_t exponent) {
    return (exponent * 315653) >> 20;
}

/* Gives number * 10^power, which must be below 2^64. False if 128 bits do not suffice. */
bool lmsg_scale(lmsg_binary number, int32_t power, lmsg_fixed *scaled);

#endif
