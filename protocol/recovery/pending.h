/* The part of a recorder that the game has committed but not formatted: what its rings hold. */
#ifndef LMSG_RECOVERY_PENDING_H
#define LMSG_RECOVERY_PENDING_H

#include "recorder/merge.h"
#include "recovery/recorder_file.h"
#include "recovery/snapshot.h"

/* A zeroed one is ready. It is too large for a small stack. */
typedef struct lmsg_pending {
    uint32_t ring_count;
    uint64_t dropped;
    struct lmsg_pending_ring {
        uint64_t start; /* the positions that were copied */
        uint64_t end;
        size_t offset; /* of the copy, in `bytes` */
        lmsg_ring_cursor cursor;
    } rings[LMSG_RING_LIMIT];
    lmsg_buffer bytes;
    lmsg_merge merge;
} lmsg_pending;

/* Copies the rings. A live game may overwrite them meanwhile, but never from the tails of a
 * checkpoint that is read afterwards. */
bool lmsg_pending_copy(lmsg_recorder_file *file, lmsg_pending *pending);

/* Appends the lines that follow such a checkpoint, numbered from snapshot->next_seq, which it
 * raises. `frame` is that of the line before them. */
bool lmsg_pending_format(lmsg_recorder_file *file, lmsg_pending *pending,
                         const lmsg_checkpoint *checkpoint, uint64_t frame,
                         lmsg_snapshot *snapshot);

#endif
