/* Reading rings: a cursor over one ring's entries, and the merge of several by time. It trusts no
 * byte, since a ring may come from a damaged file. */
#ifndef LMSG_RECORDER_MERGE_H
#define LMSG_RECORDER_MERGE_H

#include "base/compiler.h"
#include "recorder/layout.h"

#include <stddef.h>

/* Larger entries go to the shared ring, which can hold the largest whole. So the recorder has every
 * message in one piece from the moment that its call returns. */
enum {
    LMSG_LARGE_ENTRY = 32 * LMSG_KIB
};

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

/* Entries that lie one after another in a ring, and that the merge takes in that order. */
typedef struct lmsg_entry_run {
    const lmsg_entry *first; /* its `size` bytes can be read, and hold at least the header */
    size_t length;           /* the bytes from there in which more may lie */
    uint64_t last_ticks;     /* a later entry must wait for another ring's */
} lmsg_entry_run;

/* The run that starts with the earliest entry, which is null if there is none. Its cursor is
 * merge->heap[0]. A mark may be the first entry; padding never is. */
static inline lmsg_entry_run lmsg_merge_peek(const lmsg_merge *merge) {
    if (merge->count == 0) {
        return (lmsg_entry_run){};
    }
    const lmsg_ring_cursor *cursor = merge->heap[0];
    const uint64_t left = merge->count > 1 ? merge->heap[1]->ticks : UINT64_MAX;
    const uint64_t right = merge->count > 2 ? merge->heap[2]->ticks : UINT64_MAX;
    return (lmsg_entry_run){
        .first = (const lmsg_entry *)(const void *)(cursor->data + cursor->offset),
        .length =
            (size_t)LMSG_MIN(cursor->capacity - cursor->offset, cursor->end - cursor->position),
        .last_ticks = LMSG_MIN(left, right),
    };
}

/* The entry after `taken` bytes of others. Null where the run ends, as it does before padding, a
 * mark, damage and a large entry. */
static inline const lmsg_entry *lmsg_entry_run_at(lmsg_entry_run run, size_t taken) {
    enum {
        READ_AHEAD = 768
    };
    if (LMSG_UNLIKELY(taken + sizeof(lmsg_entry) > run.length)) {
        return nullptr;
    }
    const char *at = (const char *)run.first + taken;
    const size_t room = run.length - taken;
    /* Entries come from another core's cache. Past the run's end their writer may be at work. */
    if (LMSG_LIKELY(room > 2 * (size_t)READ_AHEAD)) {
        LMSG_PREFETCH(at + READ_AHEAD);
    }
    const lmsg_entry *entry = (const lmsg_entry *)(const void *)at;
    const bool belongs = entry->size >= sizeof *entry && entry->size <= LMSG_LARGE_ENTRY &&
                         entry->size <= room && entry->site < LMSG_ENTRY_MARK &&
                         entry->ticks <= run.last_ticks;
    return LMSG_LIKELY(belongs) ? entry : nullptr;
}

/* Moves past whole entries of the run that lmsg_merge_peek gave. */
void lmsg_merge_advance(lmsg_merge *merge, size_t taken);

#endif
