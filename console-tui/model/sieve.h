/* Runs a filter over a chunk, reading the text only of lines whose kind does not settle it. */
#ifndef MSGCON_MODEL_SIEVE_H
#define MSGCON_MODEL_SIEVE_H

#include "filter/filter.h"
#include "model/bits.h"

/* A zeroed sieve lets everything through. */
typedef struct sieve {
    filter *filter;
    lmsg_buffer verdicts; /* a filter_verdict for each kind so far */
} sieve;

/* Takes the filter over. With null it frees everything. */
void sieve_set(sieve *self, filter *chosen);

/* Clears the bits of the lines that do not match. No bit below `start` may be set. */
void sieve_refine(sieve *self, store *lines, const chunk *in, uint32_t start, uint64_t *bits);

#endif
