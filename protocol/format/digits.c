/* Numbers of more than eight digits, and hexadecimal. */
#include "format/digits.h"

static LMSG_ALWAYS_INLINE char *write_eight(char *to, uint64_t number) {
    lmsg_store_bytes(to, lmsg_digits_spread(number) | LMSG_EIGHT_ZEROS);
    return to + 8;
}

char *lmsg_digits_exactly_long(char *to, uint64_t number, uint32_t count) {
    to = lmsg_digits_exactly(to, number / LMSG_EIGHT_DIGITS, count - 8);
    return write_eight(to, number % LMSG_EIGHT_DIGITS);
}

char *lmsg_digits_long(char *to, uint64_t number) {
    to = lmsg_digits(to, number / LMSG_EIGHT_DIGITS);
    return write_eight(to, number % LMSG_EIGHT_DIGITS);
}

/* The eight nibbles of a number, one a byte, the first lowest. */
static uint64_t spread_nibbles(uint32_t number) {
    const uint64_t fours = number >> 16 | (uint64_t)(number & 0xFFFF) << 32;
    const uint64_t twos = (fours >> 8 | fours << 16) & UINT64_C(0x00FF00FF00FF00FF);
    return (twos >> 4 | twos << 8) & UINT64_C(0x0F0F0F0F0F0F0F0F);
}

static uint64_t hex_characters(uint64_t nibbles, bool upper_case) {
    const uint64_t ones = UINT64_C(0x0101010101010101);
    const uint64_t letters = (nibbles + 6 * ones) >> 4 & ones;
    return nibbles + LMSG_EIGHT_ZEROS + letters * (upper_case ? 'A' - '9' - 1 : 'a' - '9' - 1);
}

char *lmsg_digits_hex(char *to, uint64_t number, bool upper_case) {
    const uint64_t low = spread_nibbles((uint32_t)number);
    if (number <= UINT32_MAX) {
        return lmsg_digits_trimmed(to, low, hex_characters(low, upper_case));
    }
    const uint64_t high = spread_nibbles((uint32_t)(number >> 32));
    to = lmsg_digits_trimmed(to, high, hex_characters(high, upper_case));
    lmsg_store_bytes(to, hex_characters(low, upper_case));
    return to + 8;
}
