/* The store's chunks: filling, sealing, dropping and reading them. */
#include "model/store.h"

#include "base/allocate.h"

void store_open(store *self, const char *spool_folder, uint64_t spool_limit) {
    *self = (store){0};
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
        self->cached = self->cached == gone ? NULL : self->cached;
        free_chunk(gone);
    }
    if (count > 0) {
        self->chunk_count -= count;
        memmove(self->chunks, self->chunks + count, self->chunk_count * sizeof(void *));
    }
}

static void *copy_of(const void *bytes, size_t size) {
    void *copy = lmsg_reallocate(NULL, size);
    return copy ? memcpy(copy, bytes, size) : NULL;
}

/* The full-sized arrays pass from one open chunk to the next; a sealed one gets exact copies. */
static chunk *open_next(store *self, chunk *full) {
    chunk *next = lmsg_allocate(sizeof *next);
    if (!next) {
        return NULL;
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
        return NULL;
    }
    next->first_line = self->end_line;
    self->chunks[self->chunk_count++] = next;
    if (full) {
        next->signatures = full->signatures;
        next->offsets = full->offsets;
        full->signatures = signatures;
        full->offsets = offsets;
        full->position = spool_append(&self->spool, lmsg_buffer_slice(&self->open_text));
        lmsg_buffer_clear(&self->open_text);
        drop_overwritten(self);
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
    chunk *open = self->chunk_count ? self->chunks[self->chunk_count - 1] : NULL;
    if (LMSG_UNLIKELY(!open || open->count == CHUNK_LINES || open->size >= CHUNK_BYTES)) {
        open = open_next(self, open);
    }
    kind *found = kinds_find(&self->kinds, from, record, own_command);
    char *text = lmsg_buffer_reserve(&self->open_text, record->line.length + 1);
    if (LMSG_UNLIKELY(!open || !found || !text)) {
        self->refused++;
        return NULL;
    }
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

static lmsg_slice load(const store *self, lmsg_buffer *into, uint64_t position, size_t length) {
    lmsg_buffer_clear(into);
    char *text = lmsg_buffer_reserve(into, length);
    if (text && spool_read(&self->spool, position, text, length)) {
        into->length = length;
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
        load(self, &self->cached_text, of->position, of->size);
    }
    return lmsg_buffer_slice(&self->cached_text);
}

const kind *store_kind_of(const store *self, uint64_t line) {
    const chunk *in = self->chunks[store_chunk_index(self, line)];
    return store_kind(self, in, (uint32_t)(line - in->first_line));
}

const kind *store_read(store *self, uint64_t line, lmsg_record *record) {
    if (line < self->first_line || line >= self->end_line) {
        return NULL;
    }
    const chunk *in = self->chunks[store_chunk_index(self, line)];
    const uint32_t index = (uint32_t)(line - in->first_line);
    lmsg_slice text;
    if (in == self->cached || is_open(self, in)) {
        text = chunk_line(in, store_chunk_text(self, in), index);
    } else {
        const uint32_t start = in->offsets[index];
        text =
            load(self, &self->line_text, in->position + start, chunk_offset(in, index + 1) - start);
    }
    return lmsg_record_parse(text, record) ? store_kind(self, in, index) : NULL;
}
