/* Keeps the runtime folder small. */
#ifndef LMSG_RECOVERY_PRUNE_H
#define LMSG_RECOVERY_PRUNE_H

#include "base/bounds.h"

/* What dead games may keep in one folder: half of a container's usual 64 MB of shared memory. */
enum {
    LMSG_DEAD_BYTES_LIMIT = 32 * LMSG_MIB,
    LMSG_DEAD_COUNT_LIMIT = 64,
};

/* Trims dead games' recorders to the lines that they hold, removes those past the limits, and
 * removes stale sockets, tokens and temporary files. The latest crash and the latest exit are kept
 * first, then other crashes, then other exits, the latest first. It touches no live game's files,
 * waits for nobody, and may run in several processes at once. What fails is left for the next call.
 * Any thread; a full recorder takes some tens of milliseconds to trim, once. */
void lmsg_prune(const char *folder);

/* Prunes only if earlier games have left that undone, as games that die at once do. Call it before
 * a start, on the game's own thread, so that even a loop of crashes cannot fill the folder. */
void lmsg_prune_if_overdue(const char *folder);

/* For a game that found no room for its recorder: prunes down to the latest crash, the latest exit
 * and 1 MiB of others. */
void lmsg_prune_for_room(const char *folder);

#endif
