/* Passes bytes to standard output from a thread of its own, so that a reader who is slow or gone
 * does not hold up the program. Past 64 MiB of backlog the caller waits rather than lose any. */
#ifndef MSGCON_RUN_PASSAGE_H
#define MSGCON_RUN_PASSAGE_H

#include "base/slice.h"

typedef struct passage passage;

/* Null on failure. */
passage *passage_open(void);

void passage_write(passage *self, lmsg_slice bytes);

/* Waits until all is written. Returns the errno of the first failed write, or 0. */
int passage_close(passage *self);

#endif
