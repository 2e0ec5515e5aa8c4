/* A prompt's history. */
#include "model/history.h"

void history_open(history *self, settings *file, const char *keyword) {
    *self = (history){.file = file, .keyword = keyword};
    lmsg_slice line;
    for (size_t at = 0; settings_next(file, (settings_key){{keyword}}, &at, &line);) {
        texts_add(&self->entries, line);
    }
    history_rewind(self);
}

void history_close(history *self) {
    texts_free(&self->entries);
    lmsg_buffer_free(&self->draft);
}

void history_add(history *self, lmsg_slice line) {
    if (lmsg_slice_trim(line).length > 0) {
        const size_t same = texts_find(&self->entries, line);
        if (same < self->entries.count || self->entries.count >= HISTORY_LIMIT) {
            texts_remove(&self->entries, same < self->entries.count ? same : 0);
        }
        texts_add(&self->entries, line);
        if (line.length <= HISTORY_STORED_LENGTH) {
            settings_add(self->file, (settings_key){{self->keyword}}, line, HISTORY_LIMIT);
        }
    }
    history_rewind(self);
}

void history_rewind(history *self) {
    self->position = self->entries.count;
}

static void go_to(history *self, editor *into, size_t position) {
    if (self->position == self->entries.count) {
        lmsg_buffer_clear(&self->draft);
        lmsg_buffer_append_slice(&self->draft, editor_text(into));
    }
    self->position = position;
    editor_start(into, position < self->entries.count ? self->entries.items[position]
                                                      : lmsg_buffer_slice(&self->draft));
}

void history_step(history *self, editor *into, bool older) {
    if (older ? self->position > 0 : self->position < self->entries.count) {
        go_to(self, into, older ? self->position - 1 : self->position + 1);
    }
}

bool history_search(history *self, editor *into, lmsg_slice part, bool again) {
    size_t position = again ? self->position : LMSG_MIN(self->position + 1, self->entries.count);
    while (position-- > 0) {
        if (text_contains_blind(self->entries.items[position], part)) {
            go_to(self, into, position);
            return true;
        }
    }
    return false;
}

void history_return(history *self, editor *into) {
    go_to(self, into, self->entries.count);
}
