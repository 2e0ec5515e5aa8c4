/* Looks for the next shown line that matches a filter, a slice of time at once: a search, the next
 * warning, a frame. */
#ifndef MSGCON_MODEL_SEEK_H
#define MSGCON_MODEL_SEEK_H

#include "model/view.h"

/* A zeroed seek is idle. */
typedef struct seek {
    bool active;
    bool wraps;   /* at one end it goes on from the other */
    bool wrapped; /* and has done so */
    direction way;
    uint64_t start;
    uint64_t line; /* where it goes on from, and in the end what it found */
    sieve sieve;
} seek;

/* Takes the filter over. `from` is the first line to try; UINT64_MAX lies before line 0. */
void seek_start(seek *self, filter *wanted, uint64_t from, direction way, bool wraps);
void seek_stop(seek *self);

/* Stops by itself, unless the result is VIEW_PENDING. */
view_result seek_continue(seek *self, view *in, uint64_t deadline);

#endif
