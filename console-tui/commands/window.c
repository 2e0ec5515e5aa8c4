/* Hands records to a group of expectations. */
#include "commands/window.h"

#include "base/allocate.h"

bool window_add(window *self, filter *expected) {
    if (!lmsg_grow(&self->items, &self->capacity, self->count + 1, sizeof *self->items)) {
        return false;
    }
    self->items[self->count++] = (expectation){.filter = expected};
    return true;
}

/* Wherever the window opens, an expectation is met by one of its first `count` matches after that
 * Command record, since the others can take no more than count - 1 of them. */
static void hold(window *self, const lmsg_record *record) {
    const bool is_command = lmsg_record_is_command(record);
    bool matters = false;
    for (size_t i = 0; i < self->count; i++) {
        expectation *item = &self->items[i];
        if (is_command) {
            item->held_count = 0;
        } else if (item->held_count < self->count && filter_matches(item->filter, record)) {
            item->held_count++;
            matters = true;
        }
    }
    if (matters) {
        lmsg_buffer_append_slice(&self->held, record->line);
        lmsg_buffer_append_char(&self->held, '\n');
    }
}

void window_offer(window *self, const lmsg_record *record) {
    if (!self->is_open) {
        hold(self, record);
        return;
    }
    if (record->seq <= self->after_seq || lmsg_record_is_command(record)) {
        return;
    }
    for (size_t i = 0; i < self->count; i++) {
        expectation *item = &self->items[i];
        if (item->met_by == 0 && filter_matches(item->filter, record)) {
            item->met_by = record->seq;
            lmsg_buffer_append_slice(&item->record, record->line);
            return;
        }
    }
}

void window_open(window *self, uint64_t after_seq) {
    self->is_open = true;
    self->after_seq = after_seq;
    for (lmsg_slice held = lmsg_buffer_slice(&self->held); held.length > 0;) {
        lmsg_record record;
        if (lmsg_record_take(&held, &record)) {
            window_offer(self, &record);
        }
    }
    lmsg_buffer_free(&self->held);
}

void window_free(window *self) {
    for (size_t i = 0; i < self->count; i++) {
        lmsg_buffer_free(&self->items[i].record);
    }
    lmsg_free(self->items);
    lmsg_buffer_free(&self->held);
    *self = (window){};
}
