/* Compiles a format into steps, and runs them. */
#include "format/template.h"

#include "base/allocate.h"
#include "base/bounds.h"
#include "format/blocks.h"
#include "format/capture.h"
#include "format/marker.h"
#include "format/real.h"
#include "format/render.h"
#include "text/escape.h"

enum {
    WORD = sizeof(uint64_t),
    MODEST = 256, /* a width or a precision for which room is set aside in advance */
};

typedef enum action {
    ACTION_END,
    ACTION_INT, /* these five have no flag or width */
    ACTION_SIGNED,
    ACTION_UNSIGNED,
    ACTION_FIXED,
    ACTION_STRING,
    ACTION_NUMBER,    /* any other modest conversion without bytes */
    ACTION_BYTES,     /* and with */
    ACTION_UNBOUNDED, /* has a star or is not modest */
} action;

/* Literal text, then a conversion. */
typedef struct step {
    uint32_t literal_length;
    uint8_t action;
    uint8_t offset; /* of the conversion's value in the payload; its stars lie just before */
    lmsg_conversion conversion;
} step;

struct lmsg_template {
    size_t room;       /* for the literals and the modest conversions */
    size_t words_size; /* bytes of all the words that the format takes */
    bool is_plain;     /* no text of it can need an escape */
    const char *literals;
    lmsg_slice format;
    step steps[];
};

typedef struct compiler {
    step steps[LMSG_ARGUMENT_LIMIT + 1];
    size_t step_count;
    size_t word_count;
    size_t room;
    bool takes_text;
    lmsg_buffer literals;
} compiler;

static action action_for(const lmsg_conversion *conversion) {
    const bool is_string = conversion->operand >= LMSG_OPERAND_STRING;
    const int flags = conversion->flags & ~(is_string ? LMSG_FLAG_PRECISION_STAR : 0);
    if (flags & (LMSG_FLAG_WIDTH_STAR | LMSG_FLAG_PRECISION_STAR) || conversion->width > MODEST ||
        (conversion->precision > MODEST && !is_string)) {
        return ACTION_UNBOUNDED;
    }
    if (flags == 0 && conversion->width == 0) {
        if (is_string) {
            return ACTION_STRING;
        }
        if (conversion->operand == LMSG_OPERAND_DOUBLE && conversion->letter == 'f') {
            return ACTION_FIXED;
        }
        if (conversion->precision < 0 && conversion->operand == LMSG_OPERAND_SIGNED) {
            return conversion->size == sizeof(int32_t) ? ACTION_INT : ACTION_SIGNED;
        }
        if (conversion->precision < 0 && conversion->letter == 'u') {
            return ACTION_UNSIGNED;
        }
    }
    return lmsg_conversion_has_bytes(conversion) ? ACTION_BYTES : ACTION_NUMBER;
}

static void add_conversion(compiler *state, lmsg_conversion conversion) {
    step *added = &state->steps[state->step_count++];
    added->action = (uint8_t)action_for(&conversion);
    added->offset = (uint8_t)(WORD * (state->word_count - 1));
    if (added->action == ACTION_FIXED && conversion.precision < 0) {
        conversion.precision = LMSG_DEFAULT_PRECISION;
    }
    added->conversion = conversion;
    state->room += added->action == ACTION_UNBOUNDED ? 0 : lmsg_render_room(&conversion);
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
    compiler state = {0};
    for (lmsg_slice rest = format; rest.length > 0;) {
        add_piece(&state, &rest, LMSG_MIN(available, LMSG_ARGUMENT_LIMIT), is_whole);
    }
    const lmsg_slice literals = lmsg_buffer_slice(&state.literals);
    const size_t steps_size = (state.step_count + 1) * sizeof(step);
    const size_t size =
        sizeof(lmsg_template) + steps_size + literals.length + format.length + LMSG_BLOCK;
    lmsg_template *template = state.literals.failed ? NULL : lmsg_allocate(size);
    if (template) {
        char *texts = (char *)template->steps + steps_size;
        memcpy(template->steps, state.steps, steps_size);
        template->literals = memcpy(texts, literals.data, literals.length);
        template->format.data = memcpy(texts + literals.length, format.data, format.length);
        template->format.length = format.length;
        template->room = state.room + literals.length + LMSG_BLOCK;
        template->words_size = WORD *(is_whole ? state.word_count : available);
        template->is_plain = !state.takes_text && lmsg_plain_length(literals) == literals.length;
    }
    lmsg_buffer_free(&state.literals);
    return template;
}

lmsg_template *lmsg_template_create(lmsg_slice format) {
    return compile(format.data ? format : LMSG_SLICE(""), LMSG_ARGUMENT_LIMIT, true);
}

static LMSG_ALWAYS_INLINE bool take_bytes(lmsg_slice *bytes, lmsg_argument *argument) {
    const uint32_t length = (uint32_t)argument->word;
    if (LMSG_UNLIKELY(length > bytes->length)) {
        return false;
    }
    *bytes = (lmsg_slice){bytes->data + length, bytes->length - length};
    return true;
}

/* Returns where to go on, with `room` again, or null. */
static LMSG_NOINLINE char *run_unbounded(const step *current, const char *words,
                                         lmsg_argument argument, lmsg_draft *draft, size_t room) {
    lmsg_conversion conversion = current->conversion;
    const size_t star_count = lmsg_conversion_arguments(&conversion) - 1;
    lmsg_conversion_fill_stars(&conversion, words + current->offset - WORD * star_count);
    lmsg_draft_render(draft, &conversion, argument);
    return lmsg_buffer_reserve(draft->out, room);
}

static LMSG_ALWAYS_INLINE char *run_fixed(char *to, const step *current, lmsg_argument argument) {
    *to = '-';
    char *end = lmsg_real_fixed_inline(to + (argument.word >> 63), argument.word,
                                       (uint32_t)current->conversion.precision);
    return LMSG_LIKELY(end) ? end : lmsg_render(to, &current->conversion, argument);
}

static LMSG_ALWAYS_INLINE char *run_uncut_bytes(char *to, const step *current,
                                                lmsg_argument argument) {
    if (current->action == ACTION_STRING) {
        return (char *)memcpy(to, argument.bytes, (size_t)argument.word) + argument.word;
    }
    return lmsg_render(to, &current->conversion, argument);
}

/* False if the payload is damaged. Lack of memory shows in the buffer. */
static LMSG_ALWAYS_INLINE bool run(const lmsg_template *template, lmsg_slice payload,
                                   lmsg_draft *draft) {
    lmsg_buffer *out = draft->out;
    const size_t room = template->room + payload.length;
    const char *literal = template->literals;
    lmsg_slice bytes = {payload.data + template->words_size, payload.length - template->words_size};
    char *to = lmsg_buffer_reserve(out, room);
    if (!to) {
        return true;
    }
    for (const step *current = template->steps;; current++) {
        const size_t literal_length = current->literal_length;
        to = lmsg_copy_blocks(to, literal, literal_length);
        literal += literal_length;
        if (current->action == ACTION_END) {
            out->length = (size_t)(to - out->data);
            return bytes.length == 0;
        }
        lmsg_argument argument = {0, bytes.data};
        memcpy(&argument.word, payload.data + current->offset, WORD);
        if (current->action == ACTION_INT) {
            to = lmsg_digits_signed(to, (int32_t)argument.word);
        } else if (current->action == ACTION_FIXED) {
            to = run_fixed(to, current, argument);
        } else if (current->action == ACTION_NUMBER) {
            to = lmsg_render(to, &current->conversion, argument);
        } else if (current->action == ACTION_SIGNED) {
            to = lmsg_digits_signed(to, lmsg_low_signed(argument.word, current->conversion.size));
        } else if (current->action == ACTION_UNSIGNED) {
            to = lmsg_digits(to, lmsg_low_unsigned(argument.word, current->conversion.size));
        } else if (lmsg_conversion_has_bytes(&current->conversion) &&
                   !take_bytes(&bytes, &argument)) {
            return false;
        } else if (current->action != ACTION_UNBOUNDED && argument.word <= UINT32_MAX) {
            to = run_uncut_bytes(to, current, argument);
        } else {
            out->length = (size_t)(to - out->data);
            to = run_unbounded(current, payload.data, argument, draft, room);
            if (!to) {
                return true;
            }
        }
    }
}

static LMSG_NOINLINE void cut_and_escape(lmsg_draft *draft, lmsg_buffer *scratch) {
    lmsg_buffer *out = draft->out;
    lmsg_draft_finish(draft);
    const lmsg_slice body = lmsg_slice_after(lmsg_buffer_slice(out), draft->start);
    const lmsg_slice rest = lmsg_slice_after(body, lmsg_plain_length(body));
    lmsg_buffer_clear(scratch);
    lmsg_buffer_append_slice(scratch, rest);
    out->length -= rest.length;
    out->failed |= scratch->failed;
    lmsg_escape(out, lmsg_buffer_slice(scratch));
    lmsg_mark_cut(out, draft->lost);
}

static LMSG_NOINLINE bool write_with_too_few(const lmsg_template *template, lmsg_slice payload,
                                             lmsg_buffer *scratch, lmsg_buffer *out) {
    lmsg_template *partial = compile(template->format, payload.length / WORD, false);
    const bool fits = !partial || lmsg_template_write(partial, payload, scratch, out);
    out->failed |= !partial;
    lmsg_free(partial);
    return fits;
}

bool lmsg_template_write(const lmsg_template *template, lmsg_slice payload, lmsg_buffer *scratch,
                         lmsg_buffer *out) {
    if (LMSG_UNLIKELY(payload.length < template->words_size)) {
        return write_with_too_few(template, payload, scratch, out);
    }
    lmsg_draft draft = {.out = out, .start = out->length, .limit = LMSG_MESSAGE_LIMIT};
    if (!run(template, payload, &draft)) {
        return false;
    }
    const size_t length = out->length - draft.start;
    if (LMSG_UNLIKELY(length > LMSG_MESSAGE_LIMIT || draft.lost > 0) ||
        (!template->is_plain && length > 0 &&
         lmsg_plain_length((lmsg_slice){out->data + draft.start, length}) < length)) {
        cut_and_escape(&draft, scratch);
    }
    return true;
}
