/* All the rings of a run: who owns which, the shared one, and waiting for the formatter. */
#ifndef LMSG_LOG_RINGS_H
#define LMSG_LOG_RINGS_H

#include "log/recorder.h"
#include "log/ring.h"

/* Guards ownership, the shared ring's writing end and all waiting. */
extern lmsg_mutex lmsg_rings_lock;

/* ---- Starting and stopping ---- */

/* Moves what was logged so far into the recorder, and lets threads take rings from it. */
void lmsg_rings_open(lmsg_recorder *recorder);

/* Retires the rings, which releases whoever waits for one. The formatter must be done with them. */
void lmsg_rings_close(void);

/* ---- Writers ---- */

/* A ring for the calling thread alone, with `pen` attached. Null if libmsg is not running, or there
 * is none to be had. */
lmsg_ring *lmsg_rings_take(lmsg_pen_ *pen);

/* What is in the ring will still be formatted, ahead of its next owner's entries. */
void lmsg_rings_give_back(lmsg_ring *ring);

/* Returns once the caller's ring is at most half full, or retired. */
void lmsg_rings_await(lmsg_ring *ring);

/* Returns room for an entry in the shared ring with the lock held, or null without the lock. It
 * waits for room only if `may_wait`, and fails if `must_run` and libmsg is not running. */
lmsg_entry *lmsg_rings_lock_shared(uint32_t stride, bool may_wait, bool must_run);

/* Commits the entry, and releases the lock. */
void lmsg_rings_commit_shared(uint32_t stride);

/* Returns once the formatter has taken all that is committed, or libmsg has stopped. */
void lmsg_rings_flush(void);

/* ---- The formatter ---- */

/* Has a ring ready for the next new thread, whose first call would spend 0.3 ms making one. */
void lmsg_rings_keep_spare(void);

/* Rings are numbered from 0, and within a run are only ever added. */
uint32_t lmsg_rings_count(void);
lmsg_ring *lmsg_rings_get(uint32_t index);

/* Gives a ring's bytes before `tail` back to its writer. */
void lmsg_rings_release(lmsg_ring *ring, uint64_t tail);

/* Note this number before looking at the heads, and report it when all before them is formatted. */
uint64_t lmsg_rings_flushes_asked(void);
void lmsg_rings_flushes_done(uint64_t asked);

#endif
