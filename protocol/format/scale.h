/* Exact arithmetic on the parts of a floating-point number. */
#ifndef LMSG_FORMAT_SCALE_H
#define LMSG_FORMAT_SCALE_H

#include "base/slice.h"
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

constexpr uint64_t LMSG_FIXED_HALF = UINT64_C(1) << 63;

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

/* The other way round. */
static inline int32_t lmsg_two_power_below(int32_t power) {
    return (power * 1741647) >> 19;
}

enum {
    LMSG_FIVE_POWER_LIMIT = 27, /* the last that fits 64 bits */
    LMSG_SCALE_DIGIT_LIMIT = 781,
};

static inline uint64_t lmsg_five_power(uint32_t exponent) {
    const uint32_t first = LMSG_MIN(exponent, LMSG_TEN_POWER_LIMIT);
    const uint32_t second = exponent - first;
    return (lmsg_ten_power(first) >> first) * (lmsg_ten_power(second) >> second);
}

/* number * 2^exponent, which must fit. */
static LMSG_ALWAYS_INLINE lmsg_fixed lmsg_fixed_shift(lmsg_fixed number, int32_t exponent) {
    if (exponent >= 64) {
        return (lmsg_fixed){number.fraction << (exponent - 64), 0};
    }
    if (exponent >= 0) {
        return (lmsg_fixed){number.whole << exponent | number.fraction >> 1 >> (63 - exponent),
                            number.fraction << exponent};
    }
    if (exponent <= -64) { /* what is left is under a half, as no product here has 127 bits */
        return (lmsg_fixed){0, (number.whole | number.fraction) != 0};
    }
    const bool inexact = number.fraction << (64 + exponent) != 0;
    return (lmsg_fixed){number.whole >> -exponent,
                        number.whole << (64 + exponent) | number.fraction >> -exponent | inexact};
}

/* Gives digits * 2^exponent * 10^power, which must be below 2^64, for decimal digits up to the
 * limit whose product with 10^power is near a double's range. */
lmsg_fixed lmsg_scale_digits(lmsg_slice digits, int32_t exponent, int32_t power);

/* The rare half of lmsg_scale. */
lmsg_fixed lmsg_scale_far(lmsg_binary number, int32_t power);

/* Gives number * 10^power, which must be below 2^64. The number is in a double's range. */
static LMSG_ALWAYS_INLINE lmsg_fixed lmsg_scale(lmsg_binary number, int32_t power) {
    if (LMSG_UNLIKELY(power < 0 || power > LMSG_FIVE_POWER_LIMIT)) {
        return lmsg_scale_far(number, power);
    }
    const lmsg_fixed product =
        lmsg_fixed_product(number.mantissa, lmsg_five_power((uint32_t)power));
    return lmsg_fixed_shift(product, number.exponent + power + 64);
}

#endif
