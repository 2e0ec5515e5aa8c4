/* Compiles a format into steps. */
#include "format/template.h"

#include "base/allocate.h"
#include "format/blocks.h"
#include "format/capture.h"
#include "format/marker.h"
#include "format/render.h"
#include "text/escape.h"

typedef struct compiler {
    lmsg_step steps[LMSG_ARGUMENT_LIMIT + 1];
    size_t step_count;
    size_t word_count;
    size_t room;
    bool takes_text;
    lmsg_buffer literals;
} compiler;

static lmsg_action action_for(const lmsg_conversion *conversion) {
    const bool is_string = conversion->operand >= LMSG_OPERAND_STRING;
    const int flags = conversion->flags & ~(is_string ? LMSG_FLAG_PRECISION_STAR : 0);
    if (flags & (LMSG_FLAG_WIDTH_STAR | LMSG_FLAG_PRECISION_STAR) ||
        !lmsg_conversion_is_modest(conversion)) {
        return LMSG_ACTION_UNBOUNDED;
    }
    if (flags == 0 && conversion->width == 0) {
        if (is_string) {
            return LMSG_ACTION_STRING;
        }
        if (conversion->operand == LMSG_OPERAND_DOUBLE && conversion->letter == 'f') {
            return LMSG_ACTION_FIXED;
        }
        if (conversion->precision < 0 && conversion->operand == LMSG_OPERAND_SIGNED) {
            return conversion->size == sizeof(int32_t) ? LMSG_ACTION_INT : LMSG_ACTION_SIGNED;
        }
        if (conversion->precision < 0 && conversion->letter == 'u') {
            return LMSG_ACTION_UNSIGNED;
        }
    }
    return lmsg_conversion_has_bytes(conversion) ? LMSG_ACTION_BYTES : LMSG_ACTION_NUMBER;
}

static void add_conversion(compiler *state, lmsg_conversion conversion) {
    lmsg_step *added = &state->steps[state->step_count++];
    added->action = (uint8_t)action_for(&conversion);
    added->offset = (uint8_t)(LMSG_WORD_SIZE * (state->word_count - 1));
    if (added->action == LMSG_ACTION_FIXED && conversion.precision < 0) {
        conversion.precision = LMSG_DEFAULT_PRECISION;
    }
    added->conversion = conversion;
    if (added->action == LMSG_ACTION_UNBOUNDED) {
        conversion.width = LMSG_MODEST;
        conversion.precision = LMSG_MODEST;
    }
    state->room += lmsg_render_room(&conversion);
    state->takes_text |=
        conversion.operand >= LMSG_OPERAND_STRING || lmsg_lower(conversion.letter) == 'c';
}

/* `is_whole` is false for a call that had too few arguments, and so copied no bytes. */
static void add_piece(compiler *state, lmsg_slice *format, size_t available, bool is_whole) {
    lmsg_conversion conversion;
    const lmsg_slice piece = lmsg_conversion_next(format, &conversion);
    const size_t before = state->literals.length;
    state->word_count += lmsg_conversion_arguments(&conversion);
    if (conversion.operand == LMSG_OPERAND_NONE) {
        lmsg_buffer_append_slice(&state->literals, piece);
    } else if (conversion.operand <= LMSG_OPERAND_IGNORED) {
        lmsg_mark_conversion(&state->literals, "unsupported", piece);
    } else if (state->word_count > available) {
        lmsg_mark_conversion(&state->literals, "missing", piece);
    } else if (!is_whole && lmsg_conversion_has_bytes(&conversion)) {
        lmsg_mark_conversion(&state->literals, "unread", piece);
    } else {
        add_conversion(state, conversion);
    }
    state->steps[state->step_count].literal_length += (uint32_t)(state->literals.length - before);
}

static lmsg_template *compile(lmsg_slice format, size_t available, bool is_whole) {
    compiler state = {};
    for (lmsg_slice rest = format; rest.length > 0;) {
        add_piece(&state, &rest, LMSG_MIN(available, LMSG_ARGUMENT_LIMIT), is_whole);
    }
    const lmsg_slice literals = lmsg_buffer_slice(&state.literals);
    const size_t steps_size = (state.step_count + 1) * sizeof(lmsg_step);
    const size_t size =
        sizeof(lmsg_template) + steps_size + literals.length + format.length + LMSG_BLOCK;
    lmsg_template *template = state.literals.failed ? nullptr : lmsg_allocate(size);
    if (template) {
        char *texts = (char *)template->steps + steps_size;
        memcpy(template->steps, state.steps, steps_size);
        template->literals = memcpy(texts, literals.data, literals.length);
        template->format.data = memcpy(texts + literals.length, format.data, format.length);
        template->format.length = format.length;
        template->room = state.room + literals.length + LMSG_BLOCK;
        template->words_size = LMSG_WORD_SIZE * (is_whole ? state.word_count : available);
        /* The format shows whether a conversion parts the bytes of a character. */
        template->is_plain = !state.takes_text && lmsg_plain_length(literals) == literals.length &&
                             lmsg_plain_length(format) == format.length;
    }
    lmsg_buffer_free(&state.literals);
    return template;
}

lmsg_template *lmsg_template_create(lmsg_slice format) {
    return compile(format.data ? format : LMSG_SLICE(""), LMSG_ARGUMENT_LIMIT, true);
}

lmsg_template *lmsg_template_create_partial(lmsg_slice format, size_t word_count) {
    return compile(format, word_count, false);
}
