/* The store's chunks: filling, sealing, dropping and reading them. */
#include "model/store.h"

#include "base/allocate.h"

void store_open(store *self, const char *spool_folder, uint64_t spool_limit) {
    *self = (store){.loan.file = LMSG_NO_FILE};
    spool_open(&self->spool, spool_folder, spool_limit);
}

static void free_chunk(chunk *gone) {
    if (gone) {
        lmsg_free(gone->signatures);
        lmsg_free(gone->offsets);
        lmsg_free(gone);
    }
}

void store_close(store *self) {
    for (size_t i = 0; i < self->chunk_count; i++) {
        free_chunk(self->chunks[i]);
    }
    lmsg_free(self->chunks);
    lmsg_buffer_free(&self->open_text);
    lmsg_buffer_free(&self->cached_text);
    lmsg_buffer_free(&self->line_text);
    kinds_free(&self->kinds);
    loan_close(&self->loan);
    spool_close(&self->spool);
}

static void drop_overwritten(store *self) {
    size_t count = 0;
    for (; count + 1 < self->chunk_count && self->chunks[count]->position < self->spool.oldest;
         count++) {
        chunk *gone = self->chunks[count];
        for (uint32_t i = 0; i < gone->count; i++) {
            self->kinds.items[signature_kind(gone->signatures[i])]->count--;
        }
        self->first_line += gone->count;
        self->cached = self->cached == gone ? nullptr : self->cached;
        free_chunk(gone);
    }
    if (count > 0) {
        self->chunk_count -= count;
        memmove(self->chunks, self->chunks + count, self->chunk_count * sizeof(void *));
    }
}

static void *copy_of(const void *bytes, size_t size) {
    void *copy = lmsg_reallocate(nullptr, size);
    return copy ? memcpy(copy, bytes, size) : nullptr;
}

static void put_away(store *self, chunk *full) {
    const lmsg_slice text = lmsg_buffer_slice(&self->open_text);
    full->ticket = loan_take(&self->loan, text);
    full->ticket.is_out =
        full->ticket.is_out && spool_reserve(&self->spool, text.length, &full->position);
    if (full->ticket.is_out) {
        self->borrowed_end = self->spool.end;
    } else {
        full->position = spool_append(&self->spool, text);
    }
    lmsg_buffer_clear(&self->open_text);
    drop_overwritten(self);
}

/* The full-sized arrays pass from one open chunk to the next; a sealed one gets exact copies. */
static chunk *open_next(store *self, chunk *full) {
    chunk *next = lmsg_allocate(sizeof *next);
    if (!next) {
        return nullptr;
    }
    const size_t count = full ? full->count : CHUNK_LINES;
    line_signature *signatures = full ? copy_of(full->signatures, count * sizeof *signatures)
                                      : lmsg_allocate(count * sizeof *signatures);
    uint32_t *offsets = full ? copy_of(full->offsets, count * sizeof *offsets)
                             : lmsg_allocate(count * sizeof *offsets);
    next->signatures = signatures;
    next->offsets = offsets;
    if (!signatures || !offsets ||
        !lmsg_grow(&self->chunks, &self->chunk_capacity, self->chunk_count + 1, sizeof(void *))) {
        free_chunk(next);
        return nullptr;
    }
    next->first_line = self->end_line;
    self->chunks[self->chunk_count++] = next;
    if (full) {
        next->signatures = full->signatures;
        next->offsets = full->offsets;
        full->signatures = signatures;
        full->offsets = offsets;
        put_away(self, full);
    }
    return next;
}

static line_signature signature_of(const store *self, const kind *of, const lmsg_record *record) {
    const bool folds = of->role <= ROLE_COMMAND && !of->lumped;
    const uint64_t hash =
        folds ? lmsg_hash(record->body) + 3 * lmsg_hash(record->thread) : self->end_line;
    return hash << KIND_BITS | of->id;
}

const kind *store_add(store *self, origin *from, const lmsg_record *record, bool own_command) {
    chunk *open = self->chunk_count ? self->chunks[self->chunk_count - 1] : nullptr;
    if (LMSG_UNLIKELY(!open || open->count == CHUNK_LINES || open->size >= CHUNK_BYTES)) {
        open = open_next(self, open);
    }
    kind *found = kinds_find(&self->kinds, from, record, own_command);
    char *text = lmsg_buffer_reserve(&self->open_text, record->line.length + 1);
    if (LMSG_UNLIKELY(!open || !found || !text)) {
        self->refused++;
        return nullptr;
    }
    loan_follow(&self->loan, record->line, open->size);
    memcpy(text, record->line.data, record->line.length);
    text[record->line.length] = '\n';
    self->open_text.length += record->line.length + 1;
    open->signatures[open->count] = signature_of(self, found, record);
    open->offsets[open->count++] = open->size;
    open->size = (uint32_t)self->open_text.length;
    found->count++;
    self->end_line++;
    return found;
}

size_t store_chunk_index(const store *self, uint64_t line) {
    size_t low = 0;
    for (size_t high = self->chunk_count; high - low > 1;) {
        const size_t middle = low + (high - low) / 2;
        if (self->chunks[middle]->first_line <= line) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}

/* Borrowed text can only be loaded whole. */
static lmsg_slice load(store *self, lmsg_buffer *into, const chunk *of, uint32_t start,
                       uint32_t end) {
    lmsg_buffer_clear(into);
    char *text = lmsg_buffer_reserve(into, end - start);
    if (text &&
        (of->ticket.is_out ? loan_read(&self->loan, of->ticket, text, of->size)
                           : spool_read(&self->spool, of->position + start, text, end - start))) {
        into->length = end - start;
    } else if (text && of->ticket.is_out) {
        self->changed_end = LMSG_MAX(self->changed_end, of->position + of->size);
    }
    return lmsg_buffer_slice(into);
}

static bool is_open(const store *self, const chunk *which) {
    return which == self->chunks[self->chunk_count - 1];
}

lmsg_slice store_chunk_text(store *self, const chunk *of) {
    if (is_open(self, of)) {
        return lmsg_buffer_slice(&self->open_text);
    }
    if (of != self->cached) {
        self->cached = of;
        load(self, &self->cached_text, of, 0, of->size);
    }
    return lmsg_buffer_slice(&self->cached_text);
}

/* Text that cannot be written stays borrowed. */
static void give_back(store *self, chunk *borrowed) {
    const lmsg_slice text = store_chunk_text(self, borrowed);
    if (text.length > 0 && spool_fill(&self->spool, borrowed->position, text)) {
        borrowed->ticket.is_out = false;
    }
}

void store_settle(store *self, uint64_t deadline) {
    bool needs_file = false;
    for (size_t i = self->chunk_count; i-- > 0 && self->changed_end <= self->spool.oldest;) {
        chunk *each = self->chunks[i];
        if (each->ticket.is_out && each->position < self->borrowed_end) {
            if (lmsg_clock_steady_ns() > deadline) {
                return;
            }
            give_back(self, each);
            self->borrowed_end = each->position;
        }
        needs_file |= each->ticket.is_out;
    }
    if (self->changed_end > self->spool.oldest) {
        self->spool.oldest = self->changed_end;
        drop_overwritten(self);
    } else {
        self->borrowed_end = 0;
        if (!needs_file) {
            loan_close(&self->loan);
        }
    }
}

const kind *store_kind_of(const store *self, uint64_t line) {
    const chunk *in = self->chunks[store_chunk_index(self, line)];
    return store_kind(self, in, (uint32_t)(line - in->first_line));
}

const kind *store_read(store *self, uint64_t line, lmsg_record *record) {
    if (line < self->first_line || line >= self->end_line) {
        return nullptr;
    }
    const chunk *in = self->chunks[store_chunk_index(self, line)];
    const uint32_t index = (uint32_t)(line - in->first_line);
    lmsg_slice text;
    if (in == self->cached || is_open(self, in) || in->ticket.is_out) {
        text = chunk_line(in, store_chunk_text(self, in), index);
    } else {
        text = load(self, &self->line_text, in, in->offsets[index], chunk_offset(in, index + 1));
    }
    return lmsg_record_parse(text, record) ? store_kind(self, in, index) : nullptr;
}
