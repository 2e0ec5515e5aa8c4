/* Reading rings: a cursor over one ring's entries, and the merge of several by time. It trusts no
 * byte, since a ring may come from a damaged file. */
#ifndef LMSG_RECORDER_MERGE_H
#define LMSG_RECORDER_MERGE_H

#include "base/compiler.h"
#include "recorder/layout.h"

#include <stdbool.h>
#include <stddef.h>

/* Set the first five fields; lmsg_merge_add does the rest. */
typedef struct lmsg_ring_cursor {
    const char *data;  /* aligned to 8 */
    uint32_t capacity; /* a multiple of 8 */
    uint32_t ring;     /* for the caller */
    uint64_t position; /* the first that has not been taken */
    uint64_t end;
    uint32_t offset; /* of `position` in `data` */
    bool damaged;    /* it met bytes that are no entry, and skipped to `end` */
    uint64_t ticks;  /* of the entry at `position` */
} lmsg_ring_cursor;

/* A zeroed merge is empty. */
typedef struct lmsg_merge {
    uint32_t count;
    lmsg_ring_cursor
        *heap[LMSG_RING_LIMIT]; /* the cursors that have entries left, earliest first */
} lmsg_merge;

/* The cursor must stay at its address while the merge is in use. */
void lmsg_merge_add(lmsg_merge *merge, lmsg_ring_cursor *cursor);

/* The earliest entry, whose `size` bytes can be read, or null. Its cursor is merge->heap[0]. Marks
 * are among the entries; padding is not. */
static inline const lmsg_entry *lmsg_merge_peek(const lmsg_merge *merge) {
    if (merge->count == 0) {
        return NULL;
    }
    return (const lmsg_entry *)(const void *)(merge->heap[0]->data + merge->heap[0]->offset);
}

/* Moves past the entry that lmsg_merge_peek gave. */
void lmsg_merge_advance(lmsg_merge *merge);

#endif
