/* Signals, and libmsg's wake-ups, as bytes on a pipe that a loop can poll. */
#ifndef MSGCON_RUN_SIGNALS_H
#define MSGCON_RUN_SIGNALS_H

#include <stddef.h>

/* Returns the pipe's reading end, which does not block, or -1. Each byte is the number of a signal,
 * or 0 for a wake-up. A signal that was being ignored, as under nohup, stays so. */
int signals_catch(const int *numbers, size_t count);

/* Any thread. It fits lmsg_set_wake. */
void signals_wake(void *unused);

/* Gives the signals their default actions again. */
void signals_release(const int *numbers, size_t count);

#endif
