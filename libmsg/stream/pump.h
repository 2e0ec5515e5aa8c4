/* The pump: takes entries from the rings in order of time, numbers and formats them into the
 * history, and notes its progress in the recorder's checkpoints. libmsg's thread only. */
#ifndef LMSG_STREAM_PUMP_H
#define LMSG_STREAM_PUMP_H

#include "log/recorder.h"
#include "stream/history.h"

typedef struct lmsg_pump lmsg_pump;

/* Null if memory ran out. */
lmsg_pump *lmsg_pump_create(lmsg_recorder *recorder);
void lmsg_pump_destroy(lmsg_pump *pump);

/* Once the rings are open: writes the first checkpoint, from which on a crash loses nothing. */
void lmsg_pump_start(lmsg_pump *pump);

/* Finds room for the history, before the first step. It takes milliseconds. */
void lmsg_pump_prepare(lmsg_pump *pump);

lmsg_history *lmsg_pump_history(const lmsg_pump *pump);

/* Formats about 64 KiB at most. Returns true if it could do more at once. */
bool lmsg_pump_step(lmsg_pump *pump);

/* A pass formats at least all that was committed when it began. So what is committed now is in the
 * history once the passes that are done outnumber those that are begun now. */
uint64_t lmsg_pump_passes_begun(const lmsg_pump *pump);
uint64_t lmsg_pump_passes_done(const lmsg_pump *pump);

#endif
