/* All that a recorder holds, as record lines, whether its game runs, is stopped or is dead. Taking
 * a snapshot never disturbs the game or waits for it. */
#ifndef LMSG_RECOVERY_SNAPSHOT_H
#define LMSG_RECOVERY_SNAPSHOT_H

#include "recovery/games.h"

/* `lines` is whole record lines in rising seq, with at most one hole:
 *
 *     0 ... the run's first lines ... gap_offset ... the latest ... provisional_offset ... length
 *
 * Provisional lines are those that the game had committed but not yet formatted. If it is dead they
 * are final. If it lives it will send them itself, each thread's in the same order, but perhaps
 * under other numbers and with times that differ in the last digits. */
typedef struct lmsg_snapshot {
    lmsg_game_state state; /* just before the snapshot; if dead, nothing is still to come */
    lmsg_buffer lines;
    size_t gap_offset;
    uint64_t gap_from;  /* the first record that was asked for and has aged out */
    uint64_t gap_count; /* 0 if there is no hole */
    size_t provisional_offset;
    uint64_t provisional_seq; /* the number of the first line that the game has not formatted */
    uint64_t next_seq;        /* one past the recorder's last line, whatever was asked for */
} lmsg_snapshot;

/* Fills `snapshot` with the records from seq `from` on; 0 means 1. It holds every log call that had
 * returned before this call, unless that has aged out. On failure the snapshot is empty, and the
 * path and the cause (damaged, cut short, no memory) are appended to `error`. */
bool lmsg_snapshot_take(lmsg_recorder_file *file, uint64_t from, lmsg_snapshot *snapshot,
                        lmsg_buffer *error);

/* Once taking one has failed: gives what is left of a recorder that is damaged, as a wild write in
 * its game may have made it. Lines may then be missing, out of order, or no records. False if it
 * failed for another cause, or was cut short before its history ends. */
bool lmsg_snapshot_salvage(lmsg_recorder_file *file, lmsg_snapshot *snapshot);

void lmsg_snapshot_free(lmsg_snapshot *snapshot);

#endif
