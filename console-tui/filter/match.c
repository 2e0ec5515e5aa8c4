/* Deciding whether records pass a filter. */
#include "filter/field.h"

#include "text/escape.h"

/* One record on trial. Its text is worked out when the first word or pattern asks for it. */
typedef struct trial {
    filter *filter;
    const lmsg_record *record;
    uint32_t known;
    lmsg_slice text;
} trial;

void filter_set_level(filter *self, uint8_t level) {
    self->level = level;
}

void filter_set_game(filter *self, lmsg_slice name) {
    if (self) {
        self->game = name;
    }
}

uint32_t filter_needs(const filter *self) {
    return self ? self->needs | (self->level > 0 ? FILTER_NEEDS_LEVEL : 0) : 0;
}

uint64_t filter_undecided(const filter *self) {
    return self ? self->undecided : 0;
}

lmsg_slice filter_text_of(const lmsg_record *record, lmsg_buffer *scratch) {
    lmsg_buffer_clear(scratch);
    if (lmsg_record_is_log(record)) {
        if (record->body.length == 0 || !memchr(record->body.data, '\\', record->body.length)) {
            return record->body.data ? record->body : LMSG_SLICE("");
        }
        lmsg_unescape(scratch, record->body);
    } else {
        lmsg_buffer_append_slice(scratch, record->type);
        lmsg_buffer_append(scratch, " ", record->body.length > 0);
        lmsg_buffer_append_slice(scratch, record->body);
    }
    return lmsg_buffer_slice(scratch);
}

static bool text_matches(trial *self, const node *term) {
    if (!self->text.data) {
        self->text = filter_text_of(self->record, &self->filter->scratch);
    }
    const pattern_result result = pattern_find(term->pattern, self->text, 0);
    self->filter->undecided += result == PATTERN_GAVE_UP;
    return result == PATTERN_FOUND;
}

/* `agent.c` names agent.c:88 and ai/agent.c:88, and so does `agent.c:88`. */
static bool names_source(lmsg_slice wanted, lmsg_slice source) {
    for (size_t start = 0; start + wanted.length <= source.length; start++) {
        const lmsg_slice rest = lmsg_slice_after(source, start);
        if ((start == 0 || rest.data[-1] == '/' || rest.data[-1] == '\\') &&
            (rest.length == wanted.length || rest.data[wanted.length] == ':') &&
            lmsg_slice_starts_with_blind(rest, wanted)) {
            return true;
        }
    }
    return false;
}

static bool is_named(const trial *self, const node *term) {
    const lmsg_slice wanted = lmsg_buffer_slice(&term->value);
    switch (term->kind) {
    case NODE_CHANNEL:
        return term->is_loose ? lmsg_slice_is_within(self->record->channel, wanted)
                              : lmsg_slice_equals_blind(self->record->channel, wanted);
    case NODE_TYPE:
        return lmsg_slice_equals_blind(self->record->type, wanted);
    case NODE_THREAD:
        return lmsg_slice_equals_blind(self->record->thread, wanted);
    case NODE_SOURCE:
        return names_source(wanted, self->record->source);
    default:
        return lmsg_slice_equals_blind(self->filter->game, wanted);
    }
}

static bool term_matches(trial *self, const node *term) {
    switch (term->kind) {
    case NODE_TEXT:
        return text_matches(self, term);
    case NODE_FIELD:
        return field_matches(term, self->record);
    case NODE_LEVEL:
        return term->accepted & ORDER_OF(self->record->level, term->number);
    case NODE_SEQ:
        return term->accepted & ORDER_OF(self->record->seq, term->number);
    case NODE_FRAME:
        return term->accepted & ORDER_OF(self->record->frame, term->number);
    default:
        return is_named(self, term) == (term->accepted == ORDER_EQUAL);
    }
}

static filter_verdict judge(trial *self, const node *subject) {
    if (subject->needs) {
        if (!(subject->needs & self->known)) {
            return FILTER_MAYBE;
        }
        return term_matches(self, subject) ? FILTER_YES : FILTER_NO;
    }
    if (subject->kind == NODE_NOT) {
        return (filter_verdict)(FILTER_YES - judge(self, subject->child));
    }
    const filter_verdict decisive = subject->kind == NODE_AND ? FILTER_NO : FILTER_YES;
    filter_verdict verdict = (filter_verdict)(FILTER_YES - decisive);
    for (const node *operand = subject->child; operand; operand = operand->next) {
        const filter_verdict own = judge(self, operand);
        if (own == decisive) {
            return own;
        }
        verdict = own == FILTER_MAYBE ? own : verdict;
    }
    return verdict;
}

filter_verdict filter_judge(filter *self, const lmsg_record *record, uint32_t known) {
    if (!self) {
        return FILTER_YES;
    }
    if ((known & FILTER_NEEDS_LEVEL) && record->level < self->level) {
        return FILTER_NO;
    }
    const filter_verdict verdict =
        self->needs ? judge(&(trial){self, record, known, {}}, self->root) : FILTER_YES;
    const bool level_may_refuse = self->level > 0 && !(known & FILTER_NEEDS_LEVEL);
    return verdict == FILTER_YES && level_may_refuse ? FILTER_MAYBE : verdict;
}

bool filter_matches(filter *self, const lmsg_record *record) {
    return filter_judge(self, record, UINT32_MAX) == FILTER_YES;
}

filter_found filter_next(filter *self, lmsg_slice *block, lmsg_record *record) {
    while (block->length > 0) {
        if (self && self->needles.count > 0) {
            const char *line = self->leap(&self->needles, *block);
            *block = lmsg_slice_after(*block, (size_t)(line - block->data));
        }
        if (!lmsg_record_take(block, record)) {
            return FILTER_OTHER;
        }
        if (filter_matches(self, record)) {
            return FILTER_MATCH;
        }
        if (lmsg_record_is_dropped(record)) {
            return FILTER_DROPPED;
        }
    }
    return FILTER_END;
}
