/* Words and patterns, through PCRE2 and its compiler to machine code. */
#include "filter/pattern.h"

#include "base/allocate.h"
#include "base/bounds.h"
#include "text/escape.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum {
    SUBSTITUTE = 0x1A,
    FIRST_STACK = 32 * LMSG_KIB,
    STACK_LIMIT = 256 * LMSG_MIB, /* only address space, until a match on a long line needs it */
};

struct pattern {
    pcre2_code *code;
    pcre2_match_data *match;
    pcre2_match_context *context;
    pcre2_jit_stack *stack;
    bool jitted;
    bool needs_utf8;
    bool is_mended; /* the text that is being searched, of which `mended` is a valid copy */
    lmsg_buffer mended;
};

static uint32_t options_for(lmsg_slice source, uint32_t flags) {
    const uint32_t blind = flags & PATTERN_BLIND ? PCRE2_CASELESS : 0;
    if (!(flags & PATTERN_LITERAL)) {
        return blind | PCRE2_UTF | PCRE2_NEVER_BACKSLASH_C;
    }
    bool ascii = true;
    for (size_t i = 0; i < source.length; i++) {
        ascii &= (uint8_t)source.data[i] < 0x80;
    }
    const bool has_letters_past_ascii = !ascii && lmsg_utf8_length(source) == source.length;
    return PCRE2_LITERAL | blind | (blind && has_letters_past_ascii ? PCRE2_UTF : 0);
}

pattern *pattern_compile(lmsg_slice source, uint32_t flags, pattern_error *error) {
    int cause = PCRE2_ERROR_NOMEMORY;
    error->offset = 0;
    pattern *self = lmsg_allocate(sizeof *self);
    if (self) {
        self->code = pcre2_compile((PCRE2_SPTR)source.data, source.length,
                                   options_for(source, flags), &cause, &error->offset, nullptr);
    }
    if (self && self->code) {
        cause = PCRE2_ERROR_NOMEMORY;
        self->needs_utf8 = options_for(source, flags) & PCRE2_UTF;
        self->jitted = pcre2_jit_compile(self->code, PCRE2_JIT_COMPLETE) == 0;
        self->match = pcre2_match_data_create(1, nullptr);
        self->context = pcre2_match_context_create(nullptr);
        if (self->match && self->context) {
            return self;
        }
    }
    pcre2_get_error_message(cause, (PCRE2_UCHAR *)error->message, sizeof error->message);
    pattern_destroy(self);
    return nullptr;
}

void pattern_destroy(pattern *self) {
    if (self) {
        pcre2_jit_stack_free(self->stack);
        pcre2_match_context_free(self->context);
        pcre2_match_data_free(self->match);
        pcre2_code_free(self->code);
        lmsg_buffer_free(&self->mended);
        lmsg_free(self);
    }
}

static int run(pattern *self, lmsg_slice text, size_t from) {
    return (self->jitted ? pcre2_jit_match : pcre2_match)(
        self->code, (PCRE2_SPTR)text.data, text.length, from, 0, self->match, self->context);
}

/* PCRE2's own mode for invalid UTF-8 gives wrong answers in 10.42, so it gets only valid text. */
static void mend(pattern *self, lmsg_slice text) {
    size_t valid = lmsg_utf8_length(text);
    self->is_mended = valid < text.length;
    if (LMSG_LIKELY(!self->is_mended)) {
        return;
    }
    lmsg_buffer_clear(&self->mended);
    lmsg_buffer_append_slice(&self->mended, text);
    while (valid < self->mended.length) {
        self->mended.data[valid++] = SUBSTITUTE;
        valid += lmsg_utf8_length(lmsg_slice_after(text, valid));
    }
}

pattern_result pattern_find(pattern *self, lmsg_slice text, size_t from) {
    if (self->needs_utf8) {
        if (from == 0) {
            mend(self, text);
        }
        text = self->is_mended ? lmsg_buffer_slice(&self->mended) : text;
        while (from < text.length && lmsg_utf8_is_continuation(text.data[from])) {
            from++;
        }
    }
    int result = run(self, text, from);
    if (result == PCRE2_ERROR_JIT_STACKLIMIT && !self->stack) {
        self->stack = pcre2_jit_stack_create(FIRST_STACK, STACK_LIMIT, nullptr);
        pcre2_jit_stack_assign(self->context, nullptr, self->stack);
        result = run(self, text, from);
    }
    if (result >= 0) {
        return PATTERN_FOUND;
    }
    return result == PCRE2_ERROR_NOMATCH ? PATTERN_ABSENT : PATTERN_GAVE_UP;
}

void pattern_place(const pattern *self, size_t *start, size_t *end) {
    const PCRE2_SIZE *place = pcre2_get_ovector_pointer(self->match);
    *start = place[0];
    *end = place[1];
}

bool pattern_has_capital(lmsg_slice word) {
    pattern_error error;
    pattern *capital = pattern_compile(LMSG_SLICE("\\p{Lu}"), 0, &error);
    const bool found = capital && pattern_find(capital, word, 0) == PATTERN_FOUND;
    pattern_destroy(capital);
    return found;
}
