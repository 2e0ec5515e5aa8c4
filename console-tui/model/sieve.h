/* Runs a filter over a chunk, reading the text only of lines whose kind does not settle it. */
#ifndef MSGCON_MODEL_SIEVE_H
#define MSGCON_MODEL_SIEVE_H

#include "filter/filter.h"
#include "model/bits.h"

/* A zeroed sieve lets everything through. */
typedef struct sieve {
    filter *filter;
    lmsg_buffer verdicts; /* a filter_verdict for each kind so far */
    uint32_t stride;      /* the lines that it gets through in a moment, as far as it has seen */
} sieve;

/* The lines of a chunk from `start` up to `end`. */
typedef struct chunk_part {
    const chunk *in;
    uint32_t start;
    uint32_t end;
} chunk_part;

/* Takes the filter over. With null it frees everything. */
void sieve_set(sieve *self, filter *chosen);

/* As many lines as may be refined at once, from one of them on. However slow a pattern is, it then
 * overruns a deadline by little. */
chunk_part sieve_part(const sieve *self, const chunk *in, uint32_t from, direction way);

/* Clears the bits of the lines that do not match. No bit outside the part may be set. */
void sieve_refine(sieve *self, store *lines, chunk_part part, uint64_t *bits);

#endif
