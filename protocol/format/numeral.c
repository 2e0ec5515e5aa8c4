/* Checks a number's syntax and rounds it. strtod would not give back what was written: it follows
 * the game's rounding mode, and mingw-w64's misreads some doubles just below a power of two. */
#include "format/numeral.h"

#include "format/element.h"
#include "format/scale.h"

#include <float.h>
#include <stdckdint.h>

enum {
    /* Of the digits after these, only whether any is not 0 can move a double. */
    DECIDING_DIGITS = LMSG_SCALE_DIGIT_LIMIT - 1,
    EXPONENT_LIMIT = 1000000000,
    PLACE_LIMIT = 330, /* no double has its first digit further from the point */
};

static bool take(lmsg_slice *text, lmsg_slice prefix) {
    const bool found = lmsg_slice_starts_with_blind(*text, prefix);
    *text = lmsg_slice_after(*text, found ? prefix.length : 0);
    return found;
}

/* Says whether it was a minus. */
static bool take_sign(lmsg_slice *text) {
    const bool has_sign = text->length > 0 && (text->data[0] == '-' || text->data[0] == '+');
    const bool negative = has_sign && text->data[0] == '-';
    *text = lmsg_slice_after(*text, has_sign);
    return negative;
}

static uint32_t digit_value(char byte) {
    const char letter = lmsg_lower(byte);
    if (byte >= '0' && byte <= '9') {
        return (uint32_t)(byte - '0');
    }
    return letter >= 'a' && letter <= 'f' ? (uint32_t)(letter - 'a' + 10) : UINT32_MAX;
}

static lmsg_reading read_digits(lmsg_slice text, uint32_t base, uint64_t most, uint64_t *number) {
    lmsg_reading reading = text.length > 0 ? LMSG_READING_GOOD : LMSG_READING_JUNK;
    *number = 0;
    for (size_t i = 0; i < text.length; i++) {
        const uint32_t digit = digit_value(text.data[i]);
        if (digit >= base) {
            return LMSG_READING_JUNK;
        }
        if (ckd_mul(number, *number, base) || ckd_add(number, *number, digit) || *number > most) {
            reading = LMSG_READING_OUT_OF_RANGE;
            *number = most;
        }
    }
    return reading;
}

lmsg_reading lmsg_numeral_integer(lmsg_slice text, uint32_t size, bool is_signed, uint64_t *word) {
    const bool negative = take_sign(&text);
    const uint32_t base = take(&text, LMSG_SLICE("0x")) ? 16 : 10;
    const uint64_t ones = lmsg_low_unsigned(UINT64_MAX, size);
    const uint64_t most = is_signed ? ones / 2 + negative : negative ? 0 : ones;
    const lmsg_reading reading = read_digits(text, base, most, word);
    *word = (negative ? 0 - *word : *word) & ones;
    return reading;
}

/* The digits of `text`, of which the first is not 0, times 10^exponent. */
typedef struct pointless {
    char text[LMSG_SCALE_DIGIT_LIMIT];
    size_t length;
    int64_t exponent;
} pointless;

/* False if there is no digit. */
static bool take_mantissa(lmsg_slice *text, pointless *number) {
    bool has_point = false;
    bool has_digit = false;
    bool has_more = false;
    for (; text->length > 0; *text = lmsg_slice_after(*text, 1)) {
        const char byte = text->data[0];
        if (byte == '.' && !has_point) {
            has_point = true;
            continue;
        }
        if (digit_value(byte) > 9) {
            break;
        }
        has_digit = true;
        number->exponent -= has_point;
        if (number->length == DECIDING_DIGITS) {
            number->exponent++;
            has_more |= byte != '0';
        } else if (number->length > 0 || byte != '0') {
            number->text[number->length++] = byte;
        }
    }
    if (has_more) {
        number->text[number->length++] = '1';
        number->exponent--;
    }
    return has_digit;
}

static bool read_exponent(lmsg_slice text, pointless *number) {
    if (text.length == 0) {
        return true;
    }
    if (!take(&text, LMSG_SLICE("e"))) {
        return false;
    }
    const bool negative = take_sign(&text);
    uint64_t magnitude;
    const lmsg_reading reading = read_digits(text, 10, EXPONENT_LIMIT, &magnitude);
    number->exponent += negative ? -(int64_t)magnitude : (int64_t)magnitude;
    return reading != LMSG_READING_JUNK;
}

/* The bits of the nearest IEEE number, or at least those of infinity if it is too large. */
static uint64_t round_to_binary(const pointless *number, int32_t places, uint32_t size) {
    const int32_t mantissa_bits = size == sizeof(float) ? FLT_MANT_DIG : DBL_MANT_DIG;
    const int32_t least = (size == sizeof(float) ? FLT_MIN_EXP : DBL_MIN_EXP) - mantissa_bits;
    /* The number is under 10^places and at least a tenth of it, so this leaves 56 to 61 bits. */
    const int32_t rough = lmsg_two_power_below(places) - 60;
    const lmsg_slice digits = {number->text, number->length};
    const lmsg_fixed scaled = lmsg_scale_digits(digits, -rough, (int32_t)number->exponent);
    int32_t spare = 1;
    while (scaled.whole >> spare >> mantissa_bits != 0) {
        spare++;
    }
    const int32_t exponent = LMSG_MAX(rough + spare, least);
    /* The mantissa's top bit is not stored: it adds 1 to the exponent, as does a carry past it. */
    return ((uint64_t)(exponent - least) << (mantissa_bits - 1)) +
           lmsg_fixed_round(lmsg_fixed_shift(scaled, rough - exponent));
}

static lmsg_reading read_decimal(lmsg_slice text, uint32_t size, uint64_t infinity,
                                 uint64_t *word) {
    pointless number;
    number.length = 0;
    number.exponent = 0;
    if (!take_mantissa(&text, &number) || !read_exponent(text, &number)) {
        return LMSG_READING_JUNK;
    }
    if (number.length == 0) {
        *word = 0;
        return LMSG_READING_GOOD;
    }
    const int64_t places = (int64_t)number.length + number.exponent;
    const bool is_near = places >= -PLACE_LIMIT && places <= PLACE_LIMIT;
    *word = is_near ? round_to_binary(&number, (int32_t)places, size) : 0;
    return *word == 0 || *word >= infinity ? LMSG_READING_OUT_OF_RANGE : LMSG_READING_GOOD;
}

/* Reads what follows "nan": nothing, or the mantissa's bits as in "(0x1)". */
static lmsg_reading read_nan(lmsg_slice text, uint64_t implied_bit, uint64_t *mantissa) {
    *mantissa = implied_bit / 2;
    if (text.length == 0) {
        return LMSG_READING_GOOD;
    }
    if (text.data[text.length - 1] != ')' || !take(&text, LMSG_SLICE("(0x"))) {
        return LMSG_READING_JUNK;
    }
    const lmsg_slice digits = lmsg_slice_first(text, text.length - 1);
    const lmsg_reading reading = read_digits(digits, 16, implied_bit - 1, mantissa);
    return *mantissa == 0 ? LMSG_READING_JUNK : reading;
}

lmsg_reading lmsg_numeral_real(lmsg_slice text, uint32_t size, uint64_t *word) {
    const uint64_t implied_bit = UINT64_C(1) << (size == sizeof(float) ? 23 : 52);
    const uint64_t sign_bit = UINT64_C(1) << (8 * size - 1);
    const uint64_t infinity = sign_bit - implied_bit;
    const bool negative = take_sign(&text);
    lmsg_reading reading = LMSG_READING_GOOD;
    *word = infinity;
    if (text.length > 0 && text.data[0] <= '9') {
        reading = read_decimal(text, size, infinity, word);
    } else if (take(&text, LMSG_SLICE("nan"))) {
        reading = read_nan(text, implied_bit, word);
        *word |= infinity;
    } else if (!lmsg_slice_equals_blind(text, LMSG_SLICE("inf")) &&
               !lmsg_slice_equals_blind(text, LMSG_SLICE("infinity"))) {
        reading = LMSG_READING_JUNK;
    }
    *word |= negative ? sign_bit : 0;
    return reading;
}
