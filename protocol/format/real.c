/* Rounds a floating-point number to significant digits, and lays them out. */
#include "format/real.h"

#include <float.h>

enum {
    DIGIT_LIMIT = 17,          /* enough to tell any two doubles apart */
    SMALLEST_PLAIN = -4,       /* the lowest power of ten that is written without an exponent */
    SHORTEST_PLAIN_LIMIT = 16, /* and the first one that the shortest form writes with one */
};

/* digits * 10^exponent */
typedef struct decimal {
    uint64_t digits;
    int32_t exponent;
} decimal;

/* Puts a point after the first `whole` of `count` digits, unless none would follow it. */
static LMSG_ALWAYS_INLINE char *insert_point(char *to, uint32_t whole, uint32_t count) {
    char decimals[3 * sizeof(uint64_t)];
    memcpy(decimals, to + whole, sizeof decimals);
    memcpy(to + whole + 1, decimals, sizeof decimals);
    to[whole] = '.';
    return to + (count > whole ? count + 1 : whole);
}

/* Turns "1234" into "1.234e+05". */
static char *finish_scientific(char *to, uint32_t count, int32_t power, char exponent_letter) {
    to = insert_point(to, 1, count);
    *to++ = exponent_letter;
    *to++ = power < 0 ? '-' : '+';
    return lmsg_digits_exactly(to, lmsg_magnitude(power), lmsg_magnitude(power) < 100 ? 2 : 3);
}

/* As %g lays a number out: with no trailing zeros, and an exponent from 10^plain_limit on. */
static LMSG_ALWAYS_INLINE char *write_general(char *to, decimal number, int32_t plain_limit,
                                              char exponent_letter) {
    const uint32_t written = (uint32_t)(lmsg_digits(to, number.digits) - to);
    if (number.digits == 0) {
        return to + 1;
    }
    uint32_t count = written;
    while (to[count - 1] == '0') {
        count--;
    }
    const int32_t power = number.exponent + (int32_t)written - 1;
    if (power < SMALLEST_PLAIN || power >= plain_limit) {
        return finish_scientific(to, count, power, exponent_letter);
    }
    if (power < 0) {
        memcpy(to, "0.000", sizeof "0.000");
        lmsg_digits(to + 1 - power, number.digits);
        return to + 1 - power + count;
    }
    if (number.exponent > 0) {
        return lmsg_digits(to, number.digits * lmsg_ten_power((uint32_t)number.exponent));
    }
    return insert_point(to, (uint32_t)power + 1, count);
}

/* Rounds a double to exactly `count` digits. False if they are too many, or it is not finite. */
static bool round_to_digits(uint64_t bits, uint32_t count, decimal *rounded) {
    lmsg_binary number = lmsg_binary_of(bits, 52, 11);
    if (count > DIGIT_LIMIT || number.exponent > DBL_MAX_EXP - DBL_MANT_DIG) {
        return false;
    }
    if (number.mantissa == 0) {
        *rounded = (decimal){0, 1 - (int32_t)count};
        return true;
    }
    while (LMSG_UNLIKELY(number.mantissa >> 52 == 0)) {
        number = (lmsg_binary){2 * number.mantissa, number.exponent - 1};
    }
    int32_t power = (int32_t)count - 1 - lmsg_ten_power_below(number.exponent + 52);
    lmsg_fixed scaled = lmsg_scale(number, power);
    if (scaled.whole >= lmsg_ten_power(count)) {
        scaled = lmsg_scale(number, --power);
    }
    *rounded = (decimal){lmsg_fixed_round(scaled), -power};
    if (rounded->digits == lmsg_ten_power(count)) {
        *rounded = (decimal){rounded->digits / 10, rounded->exponent + 1};
    }
    return true;
}

char *lmsg_real_scientific(char *to, uint64_t bits, uint32_t precision, char exponent_letter) {
    decimal number;
    if (!round_to_digits(bits, precision + 1, &number)) {
        return nullptr;
    }
    lmsg_digits_exactly(to, number.digits, precision + 1);
    return finish_scientific(to, precision + 1, number.exponent + (int32_t)precision,
                             exponent_letter);
}

char *lmsg_real_general(char *to, uint64_t bits, uint32_t precision, char exponent_letter) {
    const uint32_t count = LMSG_MAX(precision, 1);
    decimal number;
    if (!round_to_digits(bits, count, &number)) {
        return nullptr;
    }
    return write_general(to, number, (int32_t)count, exponent_letter);
}

char *lmsg_real_fixed(char *to, uint64_t bits, uint32_t precision) {
    lmsg_binary number = lmsg_binary_of(bits, 52, 11);
    if (number.exponent > 64 - 53 || precision > LMSG_TEN_POWER_LIMIT) {
        return nullptr;
    }
    const uint64_t whole = lmsg_scale(number, 0).whole;
    lmsg_fixed decimals = {0, 0};
    if (number.exponent < 0) {
        number.mantissa -= whole << LMSG_MIN(-number.exponent, 63);
        decimals = lmsg_scale(number, (int32_t)precision);
    }
    return lmsg_real_join(to, whole, decimals, precision);
}

/* All that lies between the midpoints to a number's neighbours reads back as that number. Scaled so
 * that this range is under 10 wide, it holds at most one multiple of ten, which is then the
 * shortest; failing that, the nearest whole number in it is. Below a power of two the range is
 * narrower, and may need another digit to hold any. */
static LMSG_ALWAYS_INLINE decimal find_shortest(lmsg_binary number, uint64_t implied_bit) {
    const uint64_t quarters = 4 * number.mantissa;
    const uint64_t step_down = number.mantissa == implied_bit ? 1 : 2;
    const int32_t exponent = number.exponent - 2;
    const bool odd = number.mantissa & 1; /* a midpoint itself reads as its even neighbour */
    for (int32_t power = -lmsg_ten_power_below(number.exponent);; power++) {
        const lmsg_fixed high = lmsg_scale((lmsg_binary){quarters + 2, exponent}, power);
        const lmsg_fixed low = lmsg_scale((lmsg_binary){quarters - step_down, exponent}, power);
        const lmsg_fixed middle = lmsg_scale((lmsg_binary){quarters, exponent}, power);
        const uint64_t first = low.whole + ((low.fraction != 0) | odd);
        const uint64_t last = high.whole - ((high.fraction == 0) & odd);
        const uint64_t round = last - last % 10;
        const uint64_t nearest = LMSG_MAX(lmsg_fixed_round(middle), first);
        if (LMSG_LIKELY(first <= last)) {
            return (decimal){round >= first ? round : nearest, -power};
        }
    }
}

static char *write_non_finite(char *to, uint64_t stored_mantissa, uint64_t quiet_bit) {
    memcpy(to, stored_mantissa == 0 ? "inf" : "nan(", 4);
    if (stored_mantissa == 0 || stored_mantissa == quiet_bit) {
        return to + 3;
    }
    to[4] = '0';
    to[5] = 'x';
    to = lmsg_digits_hex(to + 6, stored_mantissa, false);
    *to = ')';
    return to + 1;
}

static LMSG_ALWAYS_INLINE char *write_shortest(char *to, uint64_t bits, uint32_t size) {
    const int32_t mantissa_bits = size == sizeof(float) ? 23 : 52;
    const int32_t exponent_bits = size == sizeof(float) ? 8 : 11;
    const uint64_t implied_bit = UINT64_C(1) << mantissa_bits;
    const uint64_t sign_bit = implied_bit << exponent_bits;
    *to = '-';
    to += (bits & sign_bit) != 0;
    bits &= sign_bit - 1;
    if (bits >= sign_bit - implied_bit) {
        return write_non_finite(to, bits & (implied_bit - 1), implied_bit / 2);
    }
    const decimal shortest =
        bits == 0 ? (decimal){0, 0}
                  : find_shortest(lmsg_binary_of(bits, mantissa_bits, exponent_bits), implied_bit);
    return write_general(to, shortest, SHORTEST_PLAIN_LIMIT, 'e');
}

char *lmsg_real_shortest(char *to, uint64_t bits, uint32_t size) {
    return size == sizeof(float) ? write_shortest(to, bits, sizeof(float))
                                 : write_shortest(to, bits, sizeof(double));
}
