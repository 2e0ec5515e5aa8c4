/* The writing end of the history. stream/history.h is the readers' end. */
#ifndef LMSG_STREAM_STORE_H
#define LMSG_STREAM_STORE_H

#include "recorder/layout.h"
#include "stream/history.h"

enum {
    LMSG_CHUNK_SIZE = 64 * LMSG_KIB, /* what a reader gets at once, unless one line is longer */
    LMSG_BACKLOG_LIMIT = 256 * LMSG_MIB,
};

typedef struct lmsg_history_sizes {
    size_t region;  /* holds the head and the circle, which must have room for the longest append */
    size_t head;    /* the first lines are kept until they fill this much */
    size_t backlog; /* heap for lines that have left the circle, but that a reader still needs */
} lmsg_history_sizes;

/* Null if memory ran out. */
lmsg_history *lmsg_history_create(lmsg_history_sizes sizes);
void lmsg_history_destroy(lmsg_history *history);

/* Says where the lines go, before the first is added. */
void lmsg_history_place(lmsg_history *history, char *region);

/* Gives up the oldest lines until `length` bytes fit, without yet touching their bytes. False while
 * a lossless reader needs them, or is more than half the circle behind. */
bool lmsg_history_make_room(lmsg_history *history, size_t length);

/* Where `length` bytes go, for which room has just been made. They may be written at once. */
char *lmsg_history_room(const lmsg_history *history, size_t length);

/* Adds `count` whole lines, for which room has just been made. Those that were written into that
 * room seldom need a copy. */
void lmsg_history_append(lmsg_history *history, lmsg_slice lines, uint32_t count);

/* Frees the backlog that no reader needs. */
void lmsg_history_trim(lmsg_history *history);

const lmsg_history_bounds *lmsg_history_get_bounds(const lmsg_history *history);

#endif
