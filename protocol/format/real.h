/* Floating-point numbers as text, exactly and in no locale. Each writer takes a number's bits,
 * needs LMSG_REAL_ROOM bytes and returns the text's end. */
#ifndef LMSG_FORMAT_REAL_H
#define LMSG_FORMAT_REAL_H

#include "format/scale.h"

enum {
    LMSG_REAL_ROOM = 64
};

/* These three write a double's magnitude as %.*f, %.*e and %.*g do. They return null for what is
 * left to the C library: infinity, NaN, and the very large, very small or very precise. */
char *lmsg_real_scientific(char *to, uint64_t bits, uint32_t precision, char exponent_letter);
char *lmsg_real_general(char *to, uint64_t bits, uint32_t precision, char exponent_letter);

static LMSG_ALWAYS_INLINE char *lmsg_real_fixed(char *to, uint64_t bits, uint32_t precision) {
    const lmsg_binary number = lmsg_binary_of(bits, 52, 11);
    if (LMSG_UNLIKELY(number.exponent > 11 || precision > LMSG_TEN_POWER_LIMIT)) {
        return NULL;
    }
    const uint64_t one = lmsg_ten_power(precision);
    uint64_t whole = 0;
    lmsg_fixed decimals = {0, 0};
    if (LMSG_LIKELY(number.exponent < 0 && number.exponent > -64)) {
        whole = number.mantissa >> -number.exponent;
        decimals = lmsg_fixed_product(number.mantissa << (64 + number.exponent), one);
    } else if (number.exponent >= 0) {
        whole = number.mantissa << number.exponent;
    } else {
        lmsg_fixed small; /* apart, so that `decimals` can stay in registers */
        lmsg_scale(number, (int32_t)precision, &small);
        decimals = small;
    }
    if (precision == 0) {
        return lmsg_digits(to, lmsg_fixed_round((lmsg_fixed){whole, decimals.fraction}));
    }
    uint64_t rounded = lmsg_fixed_round(decimals);
    if (LMSG_UNLIKELY(rounded == one)) {
        to = lmsg_digits(to, whole + 1);
        rounded = 0;
    } else {
        to = lmsg_digits(to, whole);
    }
    *to = '.';
    return lmsg_digits_exactly(to + 1, rounded, precision);
}

/* The shortest text that reads back as the same bits, sign included, for a float (size 4) or a
 * double (size 8). */
char *lmsg_real_shortest(char *to, uint64_t bits, uint32_t size);

#endif
