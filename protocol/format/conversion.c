/* Parses a printf format. */
#include "format/conversion.h"

#include "base/compiler.h"
#include "format/digits.h"

typedef struct modifier {
    char text[sizeof "wf64"];
    uint8_t size;
} modifier;

/* A longer one stands before its prefix, and the last matches anything. */
static const modifier MODIFIERS[] = {
    {"hh", sizeof(char)},           {"h", sizeof(short)},
    {"ll", sizeof(long long)},      {"l", sizeof(long)},
    {"j", sizeof(intmax_t)},        {"z", sizeof(size_t)},
    {"Z", sizeof(size_t)},          {"t", sizeof(ptrdiff_t)},
    {"L", sizeof(long long)},       {"w8", sizeof(int8_t)},
    {"w16", sizeof(int16_t)},       {"w32", sizeof(int32_t)},
    {"w64", sizeof(int64_t)},       {"wf8", sizeof(int_fast8_t)},
    {"wf16", sizeof(int_fast16_t)}, {"wf32", sizeof(int_fast32_t)},
    {"wf64", sizeof(int_fast64_t)}, {"q", sizeof(long long)},
    {"I64", sizeof(int64_t)},       {"I32", sizeof(int32_t)},
    {"I", sizeof(size_t)},          {"", sizeof(int)},
};

static char peek(lmsg_slice rest) {
    return (char)(rest.length > 0 ? rest.data[0] : '\0');
}

static bool take(lmsg_slice *rest, char wanted) {
    const bool found = peek(*rest) == wanted;
    *rest = lmsg_slice_after(*rest, found);
    return found;
}

static int32_t take_number(lmsg_slice *rest) {
    int64_t number = 0;
    for (; peek(*rest) >= '0' && peek(*rest) <= '9'; *rest = lmsg_slice_after(*rest, 1)) {
        number = LMSG_MIN(number * 10 + (peek(*rest) - '0'), INT32_MAX);
    }
    return (int32_t)number;
}

/* Takes the "2$" of a positional argument, if that is next. */
static bool take_position(lmsg_slice *rest) {
    lmsg_slice after = *rest;
    const bool found = take_number(&after) > 0 && take(&after, '$');
    *rest = found ? after : *rest;
    return found;
}

static uint8_t take_flags(lmsg_slice *rest) {
    for (uint8_t flags = 0;;) {
        if (take(rest, '-')) {
            flags |= LMSG_FLAG_LEFT;
        } else if (take(rest, '+')) {
            flags |= LMSG_FLAG_PLUS;
        } else if (take(rest, ' ')) {
            flags |= LMSG_FLAG_BLANK;
        } else if (take(rest, '#')) {
            flags |= LMSG_FLAG_ALTERNATE;
        } else if (take(rest, '0')) {
            flags |= LMSG_FLAG_ZERO;
        } else if (!take(rest, '\'')) { /* the C locale does not group digits */
            return flags;
        }
    }
}

static const modifier *take_modifier(lmsg_slice *rest) {
    const modifier *found = MODIFIERS;
    while (found->text[0] && (found->text[0] != peek(*rest) ||
                              !lmsg_slice_starts_with(*rest, lmsg_slice_of(found->text)))) {
        found++;
    }
    *rest = lmsg_slice_after(*rest, strlen(found->text));
    return found;
}

static lmsg_operand operand_of(char letter, const modifier *length) {
    const bool wide = length->text[0] == 'l' || letter == 'C' || letter == 'S';
    switch (letter) {
    case 'd':
    case 'i':
        return LMSG_OPERAND_SIGNED;
    case 'u':
    case 'o':
    case 'x':
    case 'X':
    case 'b':
    case 'B':
        return LMSG_OPERAND_UNSIGNED;
    case 'f':
    case 'F':
    case 'e':
    case 'E':
    case 'g':
    case 'G':
    case 'a':
    case 'A':
        return length->text[0] == 'L' ? LMSG_OPERAND_LONG_DOUBLE : LMSG_OPERAND_DOUBLE;
    case 'c':
    case 'C':
        return wide ? LMSG_OPERAND_WIDE_CHARACTER : LMSG_OPERAND_CHARACTER;
    case 's':
    case 'S':
        return wide ? LMSG_OPERAND_WIDE_STRING : LMSG_OPERAND_STRING;
    case 'p':
        return LMSG_OPERAND_POINTER;
    case 'n':
        return LMSG_OPERAND_IGNORED;
    case 'm':
        return LMSG_OPERAND_UNSUPPORTED;
    default:
        return LMSG_OPERAND_NONE;
    }
}

/* Takes what follows a percent sign. */
static void take_conversion(lmsg_slice *rest, lmsg_conversion *conversion) {
    bool positional = take_position(rest);
    conversion->flags = take_flags(rest);
    if (take(rest, '*')) {
        conversion->flags |= LMSG_FLAG_WIDTH_STAR;
        positional |= take_position(rest);
    } else {
        conversion->width = (uint32_t)take_number(rest);
    }
    if (take(rest, '.')) {
        if (take(rest, '*')) {
            conversion->flags |= LMSG_FLAG_PRECISION_STAR;
            positional |= take_position(rest);
        } else {
            conversion->precision = take_number(rest);
        }
    }
    const modifier *length = take_modifier(rest);
    conversion->size = length->size;
    conversion->letter = peek(*rest);
    *rest = lmsg_slice_after(*rest, 1);
    conversion->operand = operand_of(conversion->letter, length);
    if (positional) {
        conversion->operand = LMSG_OPERAND_UNSUPPORTED;
        conversion->flags = 0;
    }
}

lmsg_slice lmsg_conversion_next(lmsg_slice *format, lmsg_conversion *conversion) {
    const lmsg_slice start = *format;
    *conversion = (lmsg_conversion){.operand = LMSG_OPERAND_NONE, .precision = LMSG_NO_PRECISION};
    if (take(format, '%')) {
        take_conversion(format, conversion);
    } else {
        const char *percent = memchr(start.data, '%', start.length);
        *format = lmsg_slice_after(start, percent ? (size_t)(percent - start.data) : start.length);
    }
    const bool is_percent = conversion->letter == '%' && conversion->operand == LMSG_OPERAND_NONE;
    return lmsg_slice_first(start, is_percent ? 1 : start.length - format->length);
}

static int32_t take_star(const char **words) {
    uint64_t word;
    memcpy(&word, *words, sizeof word);
    *words += sizeof word;
    return (int32_t)word;
}

void lmsg_conversion_fill_stars(lmsg_conversion *conversion, const void *words) {
    const char *next = words;
    if (conversion->flags & LMSG_FLAG_WIDTH_STAR) {
        const int32_t width = take_star(&next);
        conversion->width = (uint32_t)lmsg_magnitude(width);
        conversion->flags |= (uint8_t)(width < 0 ? LMSG_FLAG_LEFT : 0);
    }
    if (conversion->flags & LMSG_FLAG_PRECISION_STAR) {
        const int32_t precision = take_star(&next);
        conversion->precision = LMSG_MAX(precision, LMSG_NO_PRECISION);
    }
}
