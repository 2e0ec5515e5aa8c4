/* Takes a format's arguments from a va_list, and renders it. */
#include "format/printf.h"

#include "base/bounds.h"
#include "format/marker.h"
#include "format/operand.h"
#include "format/render.h"
#include "text/escape.h"

typedef enum passed_type {
    PASSED_INT,
    PASSED_LONG,
    PASSED_POINTER,
    PASSED_DOUBLE,
    PASSED_LONG_DOUBLE,
} passed_type;

/* Of a conversion's arguments, the stars come first. */
static passed_type type_of(const lmsg_conversion *conversion, uint32_t index) {
    if (index + 1 < lmsg_conversion_arguments(conversion)) {
        return PASSED_INT;
    }
    switch (conversion->operand) {
    case LMSG_OPERAND_SIGNED:
    case LMSG_OPERAND_UNSIGNED:
        return conversion->size > sizeof(int) ? PASSED_LONG : PASSED_INT;
    case LMSG_OPERAND_IGNORED:
    case LMSG_OPERAND_POINTER:
    case LMSG_OPERAND_STRING:
    case LMSG_OPERAND_WIDE_STRING:
        return PASSED_POINTER;
    case LMSG_OPERAND_DOUBLE:
        return PASSED_DOUBLE;
    case LMSG_OPERAND_LONG_DOUBLE:
        return PASSED_LONG_DOUBLE;
    default:
        return PASSED_INT;
    }
}

static LMSG_ALWAYS_INLINE uint64_t take_word(passed_type type, va_list *arguments,
                                             long double *spill) {
    if (type == PASSED_INT) {
        return (uint64_t)va_arg(*arguments, int);
    }
    if (type == PASSED_POINTER) {
        return (uintptr_t)va_arg(*arguments, void *);
    }
    if (type == PASSED_DOUBLE) {
        const double number = va_arg(*arguments, double);
        uint64_t word;
        memcpy(&word, &number, sizeof word);
        return word;
    }
    if (type == PASSED_LONG) {
        return va_arg(*arguments, unsigned long long);
    }
    *spill = va_arg(*arguments, long double);
    return (uintptr_t)spill;
}

bool lmsg_printf_list_types(lmsg_slice format, lmsg_printf_types *types) {
    *types = (lmsg_printf_types){};
    while (format.length > 0) {
        lmsg_conversion conversion;
        lmsg_conversion_next(&format, &conversion);
        for (uint32_t i = 0; i < lmsg_conversion_arguments(&conversion); i++) {
            if (types->count == LMSG_ARGUMENT_LIMIT) {
                return false;
            }
            types->types[types->count++] = (uint8_t)type_of(&conversion, i);
        }
    }
    return true;
}

void lmsg_printf_take(const lmsg_printf_types *types, va_list arguments, lmsg_printf_words *taken) {
    va_list rest;
    va_copy(rest, arguments);
    for (size_t i = 0; i < types->count; i++) {
        taken->words[i] = take_word(types->types[i], &rest, &taken->spill[i]);
    }
    va_end(rest);
}

/* The word of a string, of which the draft can use only so much. */
static uint64_t string_word(const lmsg_draft *draft, size_t length) {
    const size_t kept = LMSG_MIN(length, draft->limit + LMSG_UTF8_LIMIT);
    return kept | (uint64_t)LMSG_MIN(length - kept, UINT32_MAX) << 32;
}

static void render_wide_string(lmsg_draft *draft, const lmsg_conversion *conversion,
                               const wchar_t *string) {
    const uint64_t word =
        string_word(draft, lmsg_wide_string_length(string, conversion->precision));
    lmsg_buffer text = {};
    if (lmsg_buffer_reserve(&text, (uint32_t)word)) {
        lmsg_wide_string_copy(string, (uint32_t)word, text.data);
        lmsg_draft_render(draft, conversion, (lmsg_argument){word, text.data});
    }
    draft->out->failed |= text.failed;
    lmsg_buffer_free(&text);
}

static void render_piece(lmsg_draft *draft, lmsg_slice piece, lmsg_conversion *conversion,
                         va_list *arguments) {
    uint64_t words[3] = {}; /* two stars and a value at most */
    uint64_t word = 0;
    long double spill;
    for (uint32_t i = 0; i < lmsg_conversion_arguments(conversion); i++) {
        word = words[i] = take_word(type_of(conversion, i), arguments, &spill);
    }
    lmsg_conversion_fill_stars(conversion, words);
    switch (conversion->operand) {
    case LMSG_OPERAND_NONE:
        lmsg_draft_append(draft, piece);
        break;
    case LMSG_OPERAND_IGNORED:
    case LMSG_OPERAND_UNSUPPORTED:
        lmsg_mark_conversion(draft->out, "unsupported", piece);
        break;
    case LMSG_OPERAND_LONG_DOUBLE:
        lmsg_draft_render(draft, conversion, (lmsg_argument){sizeof spill, (const char *)&spill});
        break;
    case LMSG_OPERAND_STRING: {
        const lmsg_slice text = lmsg_string_text(lmsg_capture_pointer(word), conversion->precision);
        lmsg_draft_render(draft, conversion,
                          (lmsg_argument){string_word(draft, text.length), text.data});
        break;
    }
    case LMSG_OPERAND_WIDE_STRING:
        render_wide_string(draft, conversion, lmsg_capture_pointer(word));
        break;
    default:
        lmsg_draft_render(draft, conversion, (lmsg_argument){word, ""});
    }
}

uint64_t lmsg_printf_limited(lmsg_buffer *out, size_t limit, const char *format,
                             va_list arguments) {
    lmsg_draft draft = {.out = out, .start = out->length, .limit = limit};
    va_list rest;
    va_copy(rest, arguments);
    for (lmsg_slice pieces = lmsg_slice_of(format); pieces.length > 0;) {
        lmsg_conversion conversion;
        const lmsg_slice piece = lmsg_conversion_next(&pieces, &conversion);
        render_piece(&draft, piece, &conversion, &rest);
    }
    va_end(rest);
    lmsg_draft_finish(&draft);
    return draft.lost;
}

void lmsg_printf_list(lmsg_buffer *out, const char *format, va_list arguments) {
    lmsg_mark_cut(out, lmsg_printf_limited(out, LMSG_REPLY_LIMIT, format, arguments));
}
