/* The part of a recorder that the game has formatted: its checkpoint and its history. */
#ifndef LMSG_RECOVERY_FORMATTED_H
#define LMSG_RECOVERY_FORMATTED_H

#include "recovery/recorder_file.h"
#include "recovery/snapshot.h"

/* Copies the checkpoint in force. */
bool lmsg_checkpoint_read(lmsg_recorder_file *file, lmsg_checkpoint *checkpoint);

/* Replaces the snapshot's lines and gap with the history that `checkpoint` describes, less what the
 * game reused during the copy. Gives the last line's frame. */
bool lmsg_formatted_read(lmsg_recorder_file *file, const lmsg_checkpoint *checkpoint,
                         lmsg_snapshot *snapshot, uint64_t *frame);

#endif
