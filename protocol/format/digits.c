/* The table of digits, numbers of more than eight of them, and hexadecimal. */
#include "format/digits.h"

/* Each macro puts every digit, as a byte in hexadecimal, before the bytes that it is given. */
#define FOURTH(x) \
    0x00##x, 0x01##x, 0x02##x, 0x03##x, 0x04##x, 0x05##x, 0x06##x, 0x07##x, 0x08##x, 0x09##x
#define THIRD(x)                                                                              \
    FOURTH(00##x), FOURTH(01##x), FOURTH(02##x), FOURTH(03##x), FOURTH(04##x), FOURTH(05##x), \
        FOURTH(06##x), FOURTH(07##x), FOURTH(08##x), FOURTH(09##x)
#define SECOND(x)                                                                       \
    THIRD(00##x), THIRD(01##x), THIRD(02##x), THIRD(03##x), THIRD(04##x), THIRD(05##x), \
        THIRD(06##x), THIRD(07##x), THIRD(08##x), THIRD(09##x)

const uint32_t lmsg_four_digits[10000] = {SECOND(00), SECOND(01), SECOND(02), SECOND(03),
                                          SECOND(04), SECOND(05), SECOND(06), SECOND(07),
                                          SECOND(08), SECOND(09)};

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
