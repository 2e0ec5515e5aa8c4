/* Passes bytes to standard output from a thread of its own, so that a reader who is slow or gone
 * does not hold up the program. */
#ifndef MSGCON_RUN_PASSAGE_H
#define MSGCON_RUN_PASSAGE_H

#include "base/slice.h"

typedef struct passage passage;

/* Null on failure. */
passage *passage_open(void);

void passage_write(passage *self, lmsg_slice bytes);

/* Whether 64 MiB are waiting, so that the caller should take no more in for now. */
bool passage_is_full(passage *self);

/* Waits until all is written. Returns the errno of the first failed write, or 0. */
int passage_close(passage *self);

#endif
