/* Seeking, a chunk at a time. */
#include "model/seek.h"

#include "system/system.h"

void seek_start(seek *self, filter *wanted, uint64_t from, direction way, bool wraps) {
    sieve_set(&self->sieve, wanted);
    *self = (seek){true, wraps, false, way, from, from, self->sieve};
}

void seek_stop(seek *self) {
    sieve_set(&self->sieve, nullptr);
    self->active = false;
}

/* False if no line is left to try. */
static bool settle(seek *self, const store *lines) {
    if (self->way == FORWARD) {
        self->line = LMSG_MAX(self->line, lines->first_line);
    }
    if (self->wraps && !self->wrapped &&
        (self->line < lines->first_line || self->line >= lines->end_line)) {
        self->wrapped = true;
        self->line = self->way == FORWARD ? lines->first_line : lines->end_line - 1;
    }
    const bool came_round = self->wrapped && (int64_t)(self->line - self->start) * self->way >= 0;
    return self->line >= lines->first_line && self->line < lines->end_line && !came_round;
}

view_result seek_continue(seek *self, view *in, uint64_t deadline) {
    while (settle(self, in->store)) {
        chunk *next = in->store->chunks[store_chunk_index(in->store, self->line)];
        const chunk_marks *marks = view_marks(in, next, deadline);
        if (!marks) {
            return VIEW_PENDING;
        }
        int32_t at = (int32_t)(self->line - next->first_line);
        const chunk_part part = sieve_part(&self->sieve, next, (uint32_t)at, self->way);
        uint64_t bits[CHUNK_WORDS] = {};
        for (uint32_t i = part.start; i < part.end && marks->shown > 0; i++) {
            bits_add(bits, i, bits_get(marks->bits, i));
        }
        sieve_refine(&self->sieve, in->store, part, bits);
        if (bits_find(bits, &at, self->way)) {
            self->line = next->first_line + (uint64_t)at;
            seek_stop(self);
            return VIEW_FOUND;
        }
        self->line =
            self->way == FORWARD ? next->first_line + part.end : next->first_line + part.start - 1;
        if (lmsg_clock_steady_ns() > deadline) {
            return VIEW_PENDING;
        }
    }
    seek_stop(self);
    return VIEW_NONE;
}
