/* Rounds a floating-point number to significant digits, and lays them out. */
#include "format/real.h"

#include "format/element.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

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

/* Rounds a double to exactly `count` digits. */
static bool round_to_digits(uint64_t bits, uint32_t count, decimal *rounded) {
    const lmsg_binary number = lmsg_binary_of(bits, 52, 11);
    if (count > DIGIT_LIMIT) {
        return false;
    }
    if (number.mantissa == 0) {
        *rounded = (decimal){0, 1 - (int32_t)count};
        return true;
    }
    int32_t power = (int32_t)count - 1 - lmsg_ten_power_below(number.exponent + 52);
    lmsg_fixed scaled;
    if (!lmsg_scale(number, power, &scaled) ||
        (scaled.whole >= lmsg_ten_power(count) && !lmsg_scale(number, --power, &scaled))) {
        return false;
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
        return NULL;
    }
    lmsg_digits_exactly(to, number.digits, precision + 1);
    return finish_scientific(to, precision + 1, number.exponent + (int32_t)precision,
                             exponent_letter);
}

char *lmsg_real_general(char *to, uint64_t bits, uint32_t precision, char exponent_letter) {
    const uint32_t count = LMSG_MAX(precision, 1);
    decimal number;
    if (!round_to_digits(bits, count, &number)) {
        return NULL;
    }
    return write_general(to, number, (int32_t)count, exponent_letter);
}

char *lmsg_real_fixed(char *to, uint64_t bits, uint32_t precision) {
    lmsg_binary number = lmsg_binary_of(bits, 52, 11);
    if (number.exponent > 64 - 53 || precision > LMSG_TEN_POWER_LIMIT) {
        return NULL;
    }
    lmsg_fixed whole, decimals = {0, 0};
    lmsg_scale(number, 0, &whole);
    if (number.exponent < 0) {
        number.mantissa -= whole.whole << LMSG_MIN(-number.exponent, 63);
        lmsg_scale(number, (int32_t)precision, &decimals);
    }
    return lmsg_real_join(to, whole.whole, decimals, precision);
}

/* All that lies between the midpoints to a number's neighbours reads back as that number. Scaled so
 * that this range is under 10 wide, it holds at most one multiple of ten, which is then the
 * shortest; failing that, the nearest whole number in it is. */
static LMSG_ALWAYS_INLINE bool shortest_by_scaling(lmsg_binary number, uint64_t implied_bit,
                                                   decimal *shortest) {
    const int32_t power = -lmsg_ten_power_below(number.exponent);
    const uint64_t quarters = 4 * number.mantissa;
    const uint64_t step_down = number.mantissa == implied_bit ? 1 : 2;
    lmsg_fixed low, middle, high;
    if (!lmsg_scale((lmsg_binary){quarters + 2, number.exponent - 2}, power, &high) ||
        !lmsg_scale((lmsg_binary){quarters - step_down, number.exponent - 2}, power, &low) ||
        !lmsg_scale((lmsg_binary){quarters, number.exponent - 2}, power, &middle)) {
        return false;
    }
    const bool odd = number.mantissa & 1; /* a midpoint itself reads as its even neighbour */
    const uint64_t first = low.whole + ((low.fraction != 0) | odd);
    const uint64_t last = high.whole - ((high.fraction == 0) & odd);
    const uint64_t round = last - last % 10;
    const uint64_t nearest = LMSG_MAX(lmsg_fixed_round(middle), first);
    *shortest = (decimal){round >= first ? round : nearest, -power};
    return first <= last;
}

/* With no decimal point in it, the text reads the same in any locale. */
static bool reads_back(decimal number, double wanted, uint32_t size) {
    char text[LMSG_REAL_ROOM];
    snprintf(text, sizeof text, "%" PRIu64 "e%" PRId32, number.digits, number.exponent);
    return (size == sizeof(float) ? (double)strtof(text, NULL) : strtod(text, NULL)) == wanted;
}

static decimal round_by_library(double magnitude, int32_t count) {
    char text[LMSG_REAL_ROOM];
    snprintf(text, sizeof text, "%.*e", (int)count - 1, magnitude);
    const char *letter = strrchr(text, 'e');
    decimal number = {0, (int32_t)strtol(letter + 1, NULL, 10) - (count - 1)};
    for (const char *digit = text; digit < letter; digit++) {
        if (*digit >= '0' && *digit <= '9') {
            number.digits = number.digits * 10 + (uint64_t)(*digit - '0');
        }
    }
    return number;
}

static LMSG_NOINLINE decimal shortest_by_search(uint64_t bits, uint32_t size) {
    const double magnitude = lmsg_element_real(bits, size);
    decimal shortest = round_by_library(magnitude, DIGIT_LIMIT);
    for (int32_t fewest = 1, most = DIGIT_LIMIT; fewest < most;) {
        const int32_t count = (fewest + most) / 2;
        const decimal nearest = round_by_library(magnitude, count);
        /* At a power of two more lies above than below, so the next may do where this does not. */
        const decimal next = {nearest.digits + 1, nearest.exponent};
        const bool nearest_does = reads_back(nearest, magnitude, size);
        if (nearest_does || reads_back(next, magnitude, size)) {
            shortest = nearest_does ? nearest : next;
            most = count;
        } else {
            fewest = count + 1;
        }
    }
    return shortest;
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
    decimal shortest = {0, 0};
    if (bits != 0 && !shortest_by_scaling(lmsg_binary_of(bits, mantissa_bits, exponent_bits),
                                          implied_bit, &shortest)) {
        shortest = shortest_by_search(bits, size);
    }
    return write_general(to, shortest, SHORTEST_PLAIN_LIMIT, 'e');
}

char *lmsg_real_shortest(char *to, uint64_t bits, uint32_t size) {
    return size == sizeof(float) ? write_shortest(to, bits, sizeof(float))
                                 : write_shortest(to, bits, sizeof(double));
}
