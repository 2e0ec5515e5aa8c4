/* Completing. */
#include "model/completion.h"

#include "text/escape.h"

enum {
    CANDIDATE_LIMIT = 200
};

void completion_free(completion *self) {
    texts_free(&self->candidates);
    texts_free(&self->helps);
    lmsg_buffer_free(&self->common);
    lmsg_buffer_free(&self->usage);
    lmsg_buffer_free(&self->hint);
    *self = (completion){};
}

void completion_begin(completion *self, size_t start, size_t end) {
    const bool listed = self->listed && self->start == start;
    completion_free(self);
    *self = (completion){.start = start, .end = end, .listed = listed};
}

static void add(completion *self, lmsg_slice text, lmsg_slice help) {
    if (self->candidates.count < CANDIDATE_LIMIT) {
        texts_add(&self->helps, help);
        if (self->helps.count > self->candidates.count) {
            texts_add(&self->candidates, text);
        }
    }
}

void completion_read(completion *self, size_t length, lmsg_json result) {
    uint64_t start = length;
    uint64_t end = length;
    lmsg_json_to_u64(lmsg_json_member(result, "start"), &start);
    lmsg_json_to_u64(lmsg_json_member(result, "end"), &end);
    end = LMSG_MIN(end, length);
    completion_begin(self, (size_t)LMSG_MIN(start, end), (size_t)end);
    lmsg_json_to_u64(lmsg_json_member(result, "total"), &self->total);
    lmsg_json_to_text(lmsg_json_member(result, "common"), &self->common);
    lmsg_json_to_text(lmsg_json_member(result, "usage"), &self->usage);
    lmsg_json_to_text(lmsg_json_member(result, "hint"), &self->hint);

    const lmsg_json candidates = lmsg_json_member(result, "candidates");
    lmsg_buffer both = {};
    lmsg_json item;
    for (size_t at = 0; lmsg_json_next(candidates, &at, nullptr, &item); lmsg_buffer_clear(&both)) {
        lmsg_json_to_text(lmsg_json_member(item, "text"), &both);
        const size_t split = both.length;
        lmsg_json_to_text(lmsg_json_member(item, "help"), &both);
        add(self, lmsg_slice_first(lmsg_buffer_slice(&both), split),
            lmsg_slice_after(lmsg_buffer_slice(&both), split));
    }
    lmsg_buffer_free(&both);
}

void completion_offer(completion *self, lmsg_slice typed, lmsg_slice text, lmsg_slice help) {
    if (!lmsg_slice_starts_with_blind(text, typed) ||
        texts_find(&self->candidates, text) < self->candidates.count) {
        return;
    }
    if (self->total++ == 0) {
        lmsg_buffer_append_slice(&self->common, text);
    }
    size_t shared = 0;
    while (shared < self->common.length && shared < text.length &&
           lmsg_lower(self->common.data[shared]) == lmsg_lower(text.data[shared])) {
        shared++;
    }
    self->common.length = lmsg_utf8_first(lmsg_buffer_slice(&self->common), shared).length;
    add(self, text, help);
}

static void put(completion *self, editor *into, lmsg_slice text) {
    editor_replace(into, self->start, self->end, text);
    self->end = into->cursor;
}

void completion_apply(completion *self, editor *into, bool backwards) {
    const size_t count = self->candidates.count;
    const bool extends = !self->cycling && self->common.length > self->end - self->start;
    if (count == 0 || self->end > into->text.length) {
        return;
    }
    if (count == 1) {
        const lmsg_slice only = self->candidates.items[0];
        put(self, into, only);
        if (only.length > 0 && !strchr("=:", only.data[only.length - 1])) {
            editor_insert(into, LMSG_SLICE(" "));
        }
    } else if (extends) {
        put(self, into, lmsg_buffer_slice(&self->common));
    } else if (self->listed) {
        const size_t from = self->cycling ? self->chosen : backwards ? 0 : count - 1;
        self->chosen = (from + (backwards ? count - 1 : 1)) % count;
        self->cycling = true;
        put(self, into, self->candidates.items[self->chosen]);
    }
    self->listed = count > 1;
}
