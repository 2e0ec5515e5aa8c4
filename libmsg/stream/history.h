/* The history: the run's first and latest record lines, and the backlog that slow readers keep
 * alive. libmsg's thread only. */
#ifndef LMSG_STREAM_HISTORY_H
#define LMSG_STREAM_HISTORY_H

#include "base/slice.h"

typedef struct lmsg_history lmsg_history;

/* A cursor into the history. Its owner may change `lossless` at any time, and only read the rest.
 */
typedef struct lmsg_reader {
    bool lossless;     /* formatting waits for it, and so in the end does the game */
    uint64_t seq;      /* the next record that it gets */
    uint64_t aged_end; /* records below this that are gone were gone before it attached */
    size_t offset;     /* of record `seq` in its chunk, or SIZE_MAX if not yet known */
    struct lmsg_reader *next;
} lmsg_reader;

/* Either lines or a gap, or neither if the reader is up to date. */
typedef struct lmsg_reading {
    lmsg_slice lines;  /* whole lines, about 64 KiB at most; valid until more are formatted */
    uint64_t gap_from; /* the first record that is gone */
    uint64_t gap_count;
    bool aged_out; /* the gap is older than the reader, so it is a notice and no loss */
} lmsg_reading;

/* The number that the next record will get. */
uint64_t lmsg_history_next_seq(const lmsg_history *history);

/* Starts a reader at record `from`; 0 means 1. It must stay at its address until it is detached. */
void lmsg_history_attach(lmsg_history *history, lmsg_reader *reader, uint64_t from, bool lossless);
void lmsg_history_detach(lmsg_history *history, lmsg_reader *reader);

/* Returns what comes next, and moves the reader past it. */
lmsg_reading lmsg_history_read(lmsg_history *history, lmsg_reader *reader);

#endif
