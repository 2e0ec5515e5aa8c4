/* A log record's body, from its template and its captured payload. The usual case is inline, since
 * the calls around it would cost a third as much again. */
#ifndef LMSG_FORMAT_BODY_H
#define LMSG_FORMAT_BODY_H

#include "base/bounds.h"
#include "format/blocks.h"
#include "format/real.h"
#include "format/render.h"
#include "format/template.h"
#include "text/escape.h"

/* The room that lmsg_body_write needs. */
static inline size_t lmsg_body_room(const lmsg_template *template, lmsg_slice payload) {
    return template->room + payload.length;
}

/* The slow halves of what follows. Each returns where to go on, or null. */
char *lmsg_body_run_unbounded(char *to, const lmsg_step *step, const char *words,
                              lmsg_argument argument, lmsg_draft *draft, size_t room);
char *lmsg_body_write_any(const lmsg_template *template, lmsg_slice payload, lmsg_buffer *scratch,
                          lmsg_buffer *out);
char *lmsg_body_finish(lmsg_draft *draft, lmsg_buffer *scratch);

static LMSG_ALWAYS_INLINE bool lmsg_body_take_bytes(lmsg_slice *bytes, lmsg_argument argument) {
    const uint32_t length = (uint32_t)argument.word;
    if (LMSG_UNLIKELY(length > bytes->length)) {
        return false;
    }
    *bytes = (lmsg_slice){bytes->data + length, bytes->length - length};
    return true;
}

static LMSG_ALWAYS_INLINE char *lmsg_body_run_fixed(char *to, const lmsg_step *step,
                                                    uint64_t bits) {
    *to = '-';
    char *end =
        lmsg_real_fixed_inline(to + (bits >> 63), bits, (uint32_t)step->conversion.precision);
    return LMSG_LIKELY(end) ? end
                            : lmsg_render(to, &step->conversion, (lmsg_argument){bits, nullptr});
}

/* Runs the steps on a payload that has all its words, and returns the end of the unescaped text.
 * Null if the payload is damaged, memory ran out, or a step needs the draft and there is none. */
static LMSG_ALWAYS_INLINE char *lmsg_body_run(const lmsg_template *template, lmsg_slice payload,
                                              char *to, lmsg_draft *draft) {
    const char *literal = template->literals;
    lmsg_slice bytes = {payload.data + template->words_size, payload.length - template->words_size};
    for (const lmsg_step *step = template->steps;; step++) {
        const size_t literal_length = step->literal_length;
        const uint8_t action = step->action;
        to = lmsg_copy_blocks(to, literal, literal_length);
        literal += literal_length;
        if (action == LMSG_ACTION_END) {
            return bytes.length == 0 ? to : nullptr;
        }
        lmsg_argument argument = {0, bytes.data};
        memcpy(&argument.word, payload.data + step->offset, LMSG_WORD_SIZE);
        if (action == LMSG_ACTION_INT) {
            to = lmsg_digits_signed(to, (int32_t)argument.word);
        } else if (action == LMSG_ACTION_FIXED) {
            to = lmsg_body_run_fixed(to, step, argument.word);
        } else if (action == LMSG_ACTION_NUMBER) {
            to = lmsg_render(to, &step->conversion, argument);
        } else if (action == LMSG_ACTION_SIGNED) {
            to = lmsg_digits_signed(to, lmsg_low_signed(argument.word, step->conversion.size));
        } else if (action == LMSG_ACTION_UNSIGNED) {
            to = lmsg_digits(to, lmsg_low_unsigned(argument.word, step->conversion.size));
        } else if (lmsg_conversion_has_bytes(&step->conversion) &&
                   !lmsg_body_take_bytes(&bytes, argument)) {
            return nullptr;
        } else if (action != LMSG_ACTION_UNBOUNDED && argument.word <= UINT32_MAX) {
            to = action == LMSG_ACTION_STRING
                     ? (char *)memcpy(to, argument.bytes, (size_t)argument.word) + argument.word
                     : lmsg_render(to, &step->conversion, argument);
        } else {
            to = lmsg_body_run_unbounded(to, step, payload.data, argument, draft,
                                         lmsg_body_room(template, payload));
            if (!to) {
                return nullptr;
            }
        }
    }
}

/* Writes the body, cut and escaped, at `to`, where `out` has lmsg_body_room bytes. Returns its end,
 * which has room for one more. Null if the payload does not fit the format, or having set
 * out->failed. It may move out->data and change out->length. `scratch` is any buffer. */
static LMSG_ALWAYS_INLINE char *lmsg_body_write(const lmsg_template *template, lmsg_slice payload,
                                                char *to, lmsg_buffer *scratch, lmsg_buffer *out) {
    char *end = LMSG_LIKELY(payload.length >= template->words_size)
                    ? lmsg_body_run(template, payload, to, nullptr)
                    : nullptr;
    if (LMSG_UNLIKELY(!end)) {
        lmsg_buffer_end_at(out, to);
        return lmsg_body_write_any(template, payload, scratch, out);
    }
    const lmsg_slice text = {to, (size_t)(end - to)};
    if (LMSG_UNLIKELY(text.length > LMSG_MESSAGE_LIMIT ||
                      (!template->is_plain && lmsg_plain_length(text) < text.length))) {
        lmsg_buffer_end_at(out, end);
        return lmsg_body_finish(
            &(lmsg_draft){out, out->length - text.length, LMSG_MESSAGE_LIMIT, 0}, scratch);
    }
    return end;
}

#endif
