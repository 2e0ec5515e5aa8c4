/* Renders printf conversions. The common ones are done here, exactly; for the other floating-point
 * ones the C library gives the digits. */
#include "format/render.h"

#include "format/blocks.h"
#include "format/real.h"
#include "text/escape.h"

#include <float.h>
#include <stdio.h>

enum {
    NUMBER_ROOM = 64 + 3 * LMSG_BLOCK,
    EXACT_DECIMALS = LDBL_MANT_DIG - LDBL_MIN_EXP, /* past these, any number's digits are zeros */
};

/* A conversion's text before it is padded. */
typedef struct rendered {
    char *end;
    char *digits; /* where the flag 0 puts zeros, or null if it does not apply */
} rendered;

/* Moves the text from `at` to `end` aside, and fills the gap. */
static LMSG_ALWAYS_INLINE char *insert(char *at, char *end, size_t count, char fill) {
    if (LMSG_LIKELY(count <= LMSG_BLOCK && end - at <= LMSG_BLOCK)) {
        char text[LMSG_BLOCK];
        memcpy(text, at, LMSG_BLOCK);
        memset(at, fill, LMSG_BLOCK);
        memcpy(at + count, text, LMSG_BLOCK);
    } else {
        memmove(at + count, at, (size_t)(end - at));
        memset(at, fill, count);
    }
    return end + count;
}

static LMSG_ALWAYS_INLINE char *pad(char *start, rendered text, uint8_t flags, size_t count) {
    if (flags & LMSG_FLAG_LEFT) {
        memset(text.end, ' ', LMSG_BLOCK);
        if (count > LMSG_BLOCK) {
            memset(text.end, ' ', count);
        }
        return text.end + count;
    }
    const bool zeros = (flags & LMSG_FLAG_ZERO) && text.digits;
    return insert(zeros ? text.digits : start, text.end, count, zeros ? '0' : ' ');
}

static char *write_sign(char *to, uint8_t flags, bool negative) {
    static const char SIGNS[] = {' ', '+', '-', '-'};
    *to = SIGNS[2 * negative + !!(flags & LMSG_FLAG_PLUS)];
    return to + (negative | !!(flags & (LMSG_FLAG_PLUS | LMSG_FLAG_BLANK)));
}

static char *write_bit_groups(char *to, uint64_t number, uint32_t bits) {
    uint32_t shift = 0;
    while (shift + bits < 64 && number >> (shift + bits) != 0) {
        shift += bits;
    }
    for (;; shift -= bits) {
        *to++ = (char)('0' + (number >> shift & ((1U << bits) - 1)));
        if (shift == 0) {
            return to;
        }
    }
}

static LMSG_ALWAYS_INLINE rendered with_precision(char *digits, char *end, int32_t precision) {
    if (LMSG_LIKELY(precision < 0)) {
        return (rendered){end, digits};
    }
    end = *digits == '0' ? digits : end;
    if (precision > end - digits) {
        end = insert(digits, end, (size_t)(precision - (end - digits)), '0');
    }
    return (rendered){end, nullptr};
}

static char *write_base(char *to, char letter) {
    to[0] = '0';
    to[1] = letter;
    return to + 2;
}

static LMSG_ALWAYS_INLINE rendered render_unsigned(char *to, const lmsg_conversion *conversion,
                                                   uint64_t number) {
    const char letter = conversion->letter;
    const bool alternate = conversion->flags & LMSG_FLAG_ALTERNATE;
    if (letter == 'u') {
        return with_precision(to, lmsg_digits(to, number), conversion->precision);
    }
    if (letter == 'o') {
        rendered text = with_precision(to, write_bit_groups(to, number, 3), conversion->precision);
        if (alternate && (text.end == to || *to != '0')) {
            text.end = insert(to, text.end, 1, '0');
        }
        return text;
    }
    to = alternate && number != 0 ? write_base(to, letter) : to;
    char *end = lmsg_lower(letter) == 'x' ? lmsg_digits_hex(to, number, letter == 'X')
                                          : write_bit_groups(to, number, 1);
    return with_precision(to, end, conversion->precision);
}

static rendered render_bytes(char *to, const char *bytes, size_t length) {
    memcpy(to, bytes, length);
    return (rendered){to + length, nullptr};
}

static rendered render_pointer(char *to, const lmsg_conversion *conversion, uint64_t address) {
    if (address == 0) {
        return render_bytes(to, "(nil)", strlen("(nil)"));
    }
    to = write_base(write_sign(to, conversion->flags, false), 'x');
    return with_precision(to, lmsg_digits_hex(to, address, false), conversion->precision);
}

static bool is_digit(char byte) {
    return byte >= '0' && byte <= '9';
}

static bool is_alphanumeric(char byte) {
    return is_digit(byte) || (lmsg_lower(byte) >= 'a' && lmsg_lower(byte) <= 'z');
}

/* Whatever follows a number's first digits, and is no exponent's sign, is the locale's point. */
static char *restore_point(char *at, char *end) {
    while (at < end && is_alphanumeric(*at)) {
        at++;
    }
    if (at == end || *at == '+' || *at == '-') {
        return end;
    }
    const char *after = at + 1;
    while (after < end && !is_alphanumeric(*after)) {
        after++;
    }
    *at++ = '.';
    memmove(at, after, (size_t)(end - after));
    return at + (end - after);
}

static LMSG_NOINLINE rendered render_by_library(char *to, const lmsg_conversion *conversion,
                                                lmsg_argument argument) {
    const bool is_long = conversion->operand == LMSG_OPERAND_LONG_DOUBLE;
    const size_t room = lmsg_render_room(conversion) - conversion->width;
    char format[16];
    snprintf(format, sizeof format, "%%%s%s%s.*%s%c", conversion->flags & LMSG_FLAG_PLUS ? "+" : "",
             conversion->flags & LMSG_FLAG_BLANK ? " " : "",
             conversion->flags & LMSG_FLAG_ALTERNATE ? "#" : "", is_long ? "L" : "",
             conversion->letter);
    int length;
    if (is_long) {
        long double number = 0;
        memcpy(&number, argument.bytes, LMSG_MIN((uint32_t)argument.word, sizeof number));
        length = snprintf(to, room, format, (int)conversion->precision, number);
    } else {
        double number;
        memcpy(&number, &argument.word, sizeof number);
        length = snprintf(to, room, format, (int)conversion->precision, number);
    }
    if (length <= 0 || (size_t)length >= room) { /* it ran out of memory */
        return render_bytes(to, "?", 1);
    }
    char *digits = to + !is_alphanumeric(*to);
    if (!is_digit(*digits)) {
        return (rendered){to + length, nullptr};
    }
    digits += lmsg_lower(conversion->letter) == 'a' ? strlen("0x") : 0;
    return (rendered){restore_point(digits, to + length), digits};
}

static LMSG_ALWAYS_INLINE rendered render_double(char *to, const lmsg_conversion *conversion,
                                                 lmsg_argument argument) {
    const uint32_t precision =
        conversion->precision < 0 ? LMSG_DEFAULT_PRECISION : (uint32_t)conversion->precision;
    const char style = lmsg_lower(conversion->letter);
    const char exponent_letter = style == conversion->letter ? 'e' : 'E';
    char *digits = write_sign(to, conversion->flags, argument.word >> 63);
    char *end = nullptr;
    if (conversion->flags & LMSG_FLAG_ALTERNATE) {
        return render_by_library(to, conversion, argument);
    }
    if (style == 'f') {
        end = lmsg_real_fixed_inline(digits, argument.word, precision);
    } else if (style == 'g') {
        end = lmsg_real_general(digits, argument.word, precision, exponent_letter);
    } else if (style == 'e') {
        end = lmsg_real_scientific(digits, argument.word, precision, exponent_letter);
    }
    return end ? (rendered){end, digits} : render_by_library(to, conversion, argument);
}

static LMSG_ALWAYS_INLINE rendered render_unpadded(char *to, const lmsg_conversion *conversion,
                                                   lmsg_argument argument) {
    switch (conversion->operand) {
    case LMSG_OPERAND_SIGNED: {
        const int64_t number = lmsg_low_signed(argument.word, conversion->size);
        to = write_sign(to, conversion->flags, number < 0);
        return with_precision(to, lmsg_digits(to, lmsg_magnitude(number)), conversion->precision);
    }
    case LMSG_OPERAND_UNSIGNED:
        return render_unsigned(to, conversion, lmsg_low_unsigned(argument.word, conversion->size));
    case LMSG_OPERAND_POINTER:
        return render_pointer(to, conversion, argument.word);
    case LMSG_OPERAND_CHARACTER:
        *to = (char)argument.word;
        return (rendered){to + 1, nullptr};
    case LMSG_OPERAND_WIDE_CHARACTER:
        return (rendered){lmsg_utf8_encode(to, (uint32_t)argument.word), nullptr};
    case LMSG_OPERAND_DOUBLE:
        return render_double(to, conversion, argument);
    case LMSG_OPERAND_LONG_DOUBLE:
        return render_by_library(to, conversion, argument);
    default:
        return render_bytes(to, argument.bytes, (uint32_t)argument.word);
    }
}

size_t lmsg_render_room(const lmsg_conversion *conversion) {
    const size_t room = (size_t)NUMBER_ROOM + conversion->width;
    const size_t precision = (size_t)LMSG_MAX(conversion->precision, 0);
    switch (conversion->operand) {
    case LMSG_OPERAND_DOUBLE:
        return room + DBL_MAX_10_EXP + precision;
    case LMSG_OPERAND_LONG_DOUBLE:
        return room + LDBL_MAX_10_EXP + precision;
    case LMSG_OPERAND_STRING:
    case LMSG_OPERAND_WIDE_STRING:
        return room;
    default:
        return room + precision;
    }
}

char *lmsg_render(char *to, const lmsg_conversion *conversion, lmsg_argument argument) {
    const rendered text = render_unpadded(to, conversion, argument);
    if (conversion->width == 0) {
        return text.end;
    }
    const size_t length = (size_t)(text.end - to);
    return pad(to, text, conversion->flags, LMSG_MAX(conversion->width, length) - length);
}

/* What a draft holds on to: enough past its limit to see whether that splits a character. */
static size_t draft_capacity(const lmsg_draft *draft) {
    return draft->limit + LMSG_UTF8_LIMIT;
}

static void draft_shorten(lmsg_draft *draft, size_t length) {
    const size_t end = LMSG_MIN(draft->out->length, draft->start + length);
    draft->lost += draft->out->length - end;
    draft->out->length = end;
}

void lmsg_draft_append(lmsg_draft *draft, lmsg_slice text) {
    const lmsg_slice kept = lmsg_slice_first(text, draft_capacity(draft));
    lmsg_buffer_append_slice(draft->out, kept);
    draft->lost += text.length - kept.length;
    draft_shorten(draft, draft_capacity(draft));
}

/* A precision or a padding past the draft's capacity adds only more of the same byte, out of sight.
 * So each is rendered no longer than that, and the rest is counted. */
void lmsg_draft_render(lmsg_draft *draft, const lmsg_conversion *conversion,
                       lmsg_argument argument) {
    const size_t capacity = draft_capacity(draft);
    const size_t most_precision = LMSG_MAX(capacity, EXACT_DECIMALS);
    const uint64_t stored = lmsg_conversion_has_bytes(conversion) ? argument.word : 0;
    lmsg_conversion bounded = *conversion;
    bounded.width = (uint32_t)LMSG_MIN(conversion->width, capacity);
    bounded.precision = LMSG_MIN(conversion->precision, (int32_t)most_precision);
    char *to = lmsg_buffer_reserve(draft->out, lmsg_render_room(&bounded) + (uint32_t)stored);
    if (!to) {
        return;
    }
    const rendered text = render_unpadded(to, &bounded, argument);
    const size_t length = (size_t)(text.end - to);
    const bool obeys_precision =
        conversion->operand < LMSG_OPERAND_STRING && length >= most_precision;
    const uint64_t unseen =
        obeys_precision ? (uint64_t)(conversion->precision - bounded.precision) : stored >> 32;
    const uint64_t padding = LMSG_MAX(conversion->width, length + unseen) - (length + unseen);
    const size_t shown_padding = (size_t)LMSG_MIN(padding, capacity);
    draft->out->length += (size_t)(pad(to, text, conversion->flags, shown_padding) - to);
    draft->lost += unseen + padding - shown_padding;
    draft_shorten(draft, capacity);
}

void lmsg_draft_finish(lmsg_draft *draft) {
    const lmsg_slice text = lmsg_slice_after(lmsg_buffer_slice(draft->out), draft->start);
    draft_shorten(draft, lmsg_utf8_first(text, draft->limit).length);
}
