/* Every line that the console has seen, numbered from 0 in the order shown. The text lies in the
 * spool, in chunks; memory holds 12 bytes a line. */
#ifndef MSGCON_MODEL_STORE_H
#define MSGCON_MODEL_STORE_H

#include "base/buffer.h"
#include "model/kinds.h"
#include "model/loan.h"
#include "model/spool.h"

enum {
    CHUNK_BYTES = 256 * LMSG_KIB, /* one line more may exceed it */
    CHUNK_LINES = 4096,
    CHUNK_WORDS = CHUNK_LINES / 64,
};

/* A line's kind in the low KIND_BITS, under a hash of its text. Repeats have equal signatures. */
typedef uint64_t line_signature;

/* Lines that match the filter and yet are not shown. */
typedef struct withheld_lines {
    uint64_t by_channel;
    uint64_t by_level; /* and not by their channel too */
    uint32_t levels;   /* a bit for each level among those */
} withheld_lines;

/* What the view knows of a chunk. */
typedef struct chunk_marks {
    uint64_t generation;
    uint32_t judged; /* lines, from the first */
    uint32_t shown;
    uint32_t matching; /* of those shown; the others are there whatever the filter is */
    uint32_t notices;
    uint32_t searched; /* lines, from the first, for those that are withheld */
    withheld_lines withheld;
    bool uniform; /* all that are shown have this signature */
    line_signature signature;
    uint64_t bits[CHUNK_WORDS];
} chunk_marks;

typedef struct chunk {
    uint64_t first_line;
    uint64_t position; /* in the spool */
    loan_ticket ticket;
    uint32_t count;
    uint32_t size;
    line_signature *signatures;
    uint32_t *offsets;
    chunk_marks marks;
} chunk;

typedef struct store {
    kind_table kinds;
    spool spool;
    loan loan;
    uint64_t borrowed_end; /* the spool has yet to get borrowed text that lies before here */
    uint64_t changed_end;  /* borrowed text that ends here was gone from its file */
    chunk **chunks;        /* the last one is open: its text is still in memory */
    size_t chunk_count;
    size_t chunk_capacity;
    uint64_t first_line; /* those before it made way for newer ones */
    uint64_t end_line;
    uint64_t refused; /* lines for which there was no memory */
    lmsg_buffer open_text;
    lmsg_buffer cached_text;
    const chunk *cached;
    lmsg_buffer line_text;
} store;

void store_open(store *self, const char *spool_folder, uint64_t spool_limit);
void store_close(store *self);

/* Copies the record's line. Returns its kind, or null if memory ran out. */
const kind *store_add(store *self, origin *from, const lmsg_record *record, bool own_command);

/* Copies borrowed text into the spool, the newest first. If the file has changed, it drops the
 * lines that are gone and all before them. */
void store_settle(store *self, uint64_t deadline);

static inline bool store_is_settled(const store *self) {
    return self->borrowed_end == 0 && self->changed_end <= self->spool.oldest;
}

/* The index of the chunk that holds a stored line. */
size_t store_chunk_index(const store *self, uint64_t line);

/* A chunk's lines, each with its LF, valid until the next call on the store. Empty if the spool
 * cannot be read. */
lmsg_slice store_chunk_text(store *self, const chunk *of);

/* A stored line's kind, without reading its text. */
const kind *store_kind_of(const store *self, uint64_t line);

/* Reads a line, which is valid likewise. Returns its kind, or null if it is not stored. */
const kind *store_read(store *self, uint64_t line, lmsg_record *record);

static inline uint32_t signature_kind(line_signature signature) {
    return (uint32_t)(signature & ((1U << KIND_BITS) - 1));
}

static inline const kind *store_kind(const store *self, const chunk *in, uint32_t index) {
    return self->kinds.items[signature_kind(in->signatures[index])];
}

/* Where a line starts in its chunk's text; the index may be the count. */
static inline uint32_t chunk_offset(const chunk *in, uint32_t index) {
    return index < in->count ? in->offsets[index] : in->size;
}

/* One line, with its LF, out of its chunk's text. */
static inline lmsg_slice chunk_line(const chunk *in, lmsg_slice text, uint32_t index) {
    return lmsg_slice_after(lmsg_slice_first(text, chunk_offset(in, index + 1)),
                            in->offsets[index]);
}

#endif
