/* Whole numbers as decimal text, eight digits at a time and with few branches. Each writer returns
 * the text's end, and may scribble on the 8 bytes after it. */
#ifndef LMSG_FORMAT_DIGITS_H
#define LMSG_FORMAT_DIGITS_H

#include "base/compiler.h"

#include <stdint.h>
#include <string.h>

enum {
    LMSG_DIGITS_ROOM = 32, /* enough for any writer here */
    LMSG_TEN_POWER_LIMIT = 19,
};

constexpr uint64_t LMSG_EIGHT_DIGITS = 100'000'000;
constexpr uint64_t LMSG_EIGHT_ZEROS = 0x3030303030303030;

static inline uint64_t lmsg_ten_power(uint32_t exponent) {
    /* clang-format off */
    static const uint64_t POWERS[LMSG_TEN_POWER_LIMIT + 1] = {
        1U, 10U, 100U, 1000U, 10000U, 100000U, 1000000U, 10000000U, 100000000U, 1000000000U,
        10000000000U, 100000000000U, 1000000000000U, 10000000000000U, 100000000000000U,
        1000000000000000U, 10000000000000000U, 100000000000000000U, 1000000000000000000U,
        10000000000000000000U};
    /* clang-format on */
    return POWERS[exponent];
}

/* Stores a word's bytes, the lowest first. */
static inline void lmsg_store_bytes(char *to, uint64_t bytes) {
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    bytes = __builtin_bswap64(bytes);
#endif
    memcpy(to, &bytes, sizeof bytes);
}

extern const uint32_t lmsg_four_digits[10000];

/* The digits of a number below 10^8, one a byte, the first lowest. */
static inline uint64_t lmsg_digits_spread(uint64_t number) {
    const uint32_t upper = (uint32_t)number / 10000;
    return lmsg_four_digits[upper] | (uint64_t)lmsg_four_digits[(uint32_t)number - upper * 10000]
                                         << 32;
}

/* Writes the digits that lie one a byte in a word, without the zeros that lead. */
static inline char *lmsg_digits_trimmed(char *to, uint64_t digits, uint64_t characters) {
    const uint32_t zeros = (uint32_t)__builtin_ctzll(digits | UINT64_C(1) << 56) / 8;
    lmsg_store_bytes(to, characters >> 8 * zeros);
    return to + 8 - zeros;
}

/* Writes exactly `count` digits, 1 to 24, of a number that has no more. */
char *lmsg_digits_exactly_long(char *to, uint64_t number, uint32_t count);
static LMSG_ALWAYS_INLINE char *lmsg_digits_exactly(char *to, uint64_t number, uint32_t count) {
    if (count > 8) {
        return lmsg_digits_exactly_long(to, number, count);
    }
    lmsg_store_bytes(to, (lmsg_digits_spread(number) | LMSG_EIGHT_ZEROS) >> 8 * (8 - count));
    return to + count;
}

char *lmsg_digits_long(char *to, uint64_t number);
static LMSG_ALWAYS_INLINE char *lmsg_digits(char *to, uint64_t number) {
    if (number >= LMSG_EIGHT_DIGITS) {
        return lmsg_digits_long(to, number);
    }
    const uint64_t digits = lmsg_digits_spread(number);
    return lmsg_digits_trimmed(to, digits, digits | LMSG_EIGHT_ZEROS);
}

static inline uint64_t lmsg_magnitude(int64_t number) {
    const uint64_t sign = 0 - ((uint64_t)number >> 63);
    return ((uint64_t)number ^ sign) - sign;
}

static LMSG_ALWAYS_INLINE char *lmsg_digits_signed(char *to, int64_t number) {
    *to = '-';
    return lmsg_digits(to + (number < 0), lmsg_magnitude(number));
}

char *lmsg_digits_hex(char *to, uint64_t number, bool upper_case);

/* The integer that lies in a word's low `size` bytes. */
static inline uint64_t lmsg_low_unsigned(uint64_t word, uint32_t size) {
    return word & UINT64_MAX >> (64 - 8 * size);
}

static inline int64_t lmsg_low_signed(uint64_t word, uint32_t size) {
    return (int64_t)(word << (64 - 8 * size)) >> (64 - 8 * size);
}

#endif
