/* Renders a format straight from a va_list. */
#include "format/printf.h"

#include "base/bounds.h"
#include "format/marker.h"
#include "format/operand.h"
#include "format/render.h"
#include "text/escape.h"

static void take_stars(lmsg_conversion *conversion, va_list *arguments) {
    const bool has_value = conversion->operand >= LMSG_OPERAND_IGNORED;
    uint64_t stars[2] = {0, 0};
    for (uint32_t i = 0; i + has_value < lmsg_conversion_arguments(conversion); i++) {
        stars[i] = (uint64_t)va_arg(*arguments, int);
    }
    lmsg_conversion_fill_stars(conversion, stars);
}

static uint64_t take_word(const lmsg_conversion *conversion, va_list *arguments) {
    uint64_t word;
    if (conversion->operand == LMSG_OPERAND_DOUBLE) {
        const double number = va_arg(*arguments, double);
        memcpy(&word, &number, sizeof word);
    } else if (conversion->operand == LMSG_OPERAND_POINTER) {
        word = (uintptr_t)va_arg(*arguments, void *);
    } else if (conversion->size > sizeof(int) && conversion->operand <= LMSG_OPERAND_UNSIGNED) {
        word = va_arg(*arguments, unsigned long long);
    } else {
        word = (uint64_t)va_arg(*arguments, int);
    }
    return word;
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
    lmsg_buffer text = {0};
    if (lmsg_buffer_reserve(&text, (uint32_t)word)) {
        lmsg_wide_string_copy(string, (uint32_t)word, text.data);
        lmsg_draft_render(draft, conversion, (lmsg_argument){word, text.data});
    }
    draft->out->failed |= text.failed;
    lmsg_buffer_free(&text);
}

static void render_piece(lmsg_draft *draft, lmsg_slice piece, const lmsg_conversion *conversion,
                         va_list *arguments) {
    switch (conversion->operand) {
    case LMSG_OPERAND_NONE:
        lmsg_draft_append(draft, piece);
        break;
    case LMSG_OPERAND_IGNORED:
    case LMSG_OPERAND_UNSUPPORTED:
        if (conversion->operand == LMSG_OPERAND_IGNORED) {
            (void)va_arg(*arguments, void *);
        }
        lmsg_mark_conversion(draft->out, "unsupported", piece);
        break;
    case LMSG_OPERAND_LONG_DOUBLE: {
        const long double number = va_arg(*arguments, long double);
        lmsg_draft_render(draft, conversion, (lmsg_argument){sizeof number, (const char *)&number});
        break;
    }
    case LMSG_OPERAND_STRING: {
        const lmsg_slice text = lmsg_string_text(va_arg(*arguments, char *), conversion->precision);
        lmsg_draft_render(draft, conversion,
                          (lmsg_argument){string_word(draft, text.length), text.data});
        break;
    }
    case LMSG_OPERAND_WIDE_STRING:
        render_wide_string(draft, conversion, va_arg(*arguments, wchar_t *));
        break;
    default:
        lmsg_draft_render(draft, conversion, (lmsg_argument){take_word(conversion, arguments), ""});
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
        take_stars(&conversion, &rest);
        render_piece(&draft, piece, &conversion, &rest);
    }
    va_end(rest);
    lmsg_draft_finish(&draft);
    return draft.lost;
}

void lmsg_printf_list(lmsg_buffer *out, const char *format, va_list arguments) {
    lmsg_mark_cut(out, lmsg_printf_limited(out, LMSG_REPLY_LIMIT, format, arguments));
}
