/* Floating-point numbers as text, exactly and in no locale. Each writer takes a number's bits,
 * needs LMSG_REAL_ROOM bytes and returns the text's end. */
#ifndef LMSG_FORMAT_REAL_H
#define LMSG_FORMAT_REAL_H

#include "format/scale.h"

enum {
    LMSG_REAL_ROOM = 64
};

/* These three write a double's magnitude as %.*e, %.*g and %.*f do. They return null for what is
 * left to the C library: infinity, NaN, the very precise, and 2^64 or more as %f. */
char *lmsg_real_scientific(char *to, uint64_t bits, uint32_t precision, char exponent_letter);
char *lmsg_real_general(char *to, uint64_t bits, uint32_t precision, char exponent_letter);
char *lmsg_real_fixed(char *to, uint64_t bits, uint32_t precision);

/* `decimals` is what follows the point, times 10^precision. */
static LMSG_ALWAYS_INLINE char *lmsg_real_join(char *to, uint64_t whole, lmsg_fixed decimals,
                                               uint32_t precision) {
    if (precision == 0) {
        return lmsg_digits(to, lmsg_fixed_round((lmsg_fixed){whole, decimals.fraction}));
    }
    uint64_t rounded = lmsg_fixed_round(decimals);
    if (LMSG_UNLIKELY(rounded == lmsg_ten_power(precision))) {
        whole++;
        rounded = 0;
    }
    to = lmsg_digits(to, whole);
    *to = '.';
    return lmsg_digits_exactly(to + 1, rounded, precision);
}

/* lmsg_real_fixed, inline for a number whose bits after the point fit one word. */
static LMSG_ALWAYS_INLINE char *lmsg_real_fixed_inline(char *to, uint64_t bits,
                                                       uint32_t precision) {
    const uint64_t implied_bit = UINT64_C(1) << 52;
    const uint32_t point = 1075 - (uint32_t)(bits >> 52 & 0x7FF);
    if (LMSG_UNLIKELY(point - 1 >= 63 || precision > LMSG_TEN_POWER_LIMIT)) {
        return lmsg_real_fixed(to, bits, precision);
    }
    const uint64_t mantissa = (bits & (implied_bit - 1)) | implied_bit;
    const lmsg_fixed decimals =
        lmsg_fixed_product(mantissa << (64 - point), lmsg_ten_power(precision));
    return lmsg_real_join(to, mantissa >> point, decimals, precision);
}

/* The shortest text that reads back as the same bits, sign included, for a float (size 4) or a
 * double (size 8). */
char *lmsg_real_shortest(char *to, uint64_t bits, uint32_t size);

#endif
