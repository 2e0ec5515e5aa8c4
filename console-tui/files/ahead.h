/* Reads a large file ahead on a thread of its own, since copying from the page cache costs as much
 * as searching what was copied. */
#ifndef MSGCON_FILES_AHEAD_H
#define MSGCON_FILES_AHEAD_H

#include "files/input.h"

typedef struct file_ahead file_ahead;

/* Null if it cannot be had. Until file_ahead_stop the input is the thread's alone. `begun` is the
 * start of a line that was read already. */
file_ahead *file_ahead_start(file_input *input, lmsg_slice begun);

/* The next whole lines, valid until the next call. They are empty once the thread has met the end,
 * an error or a very long line, all of which it leaves to the caller. */
lmsg_slice file_ahead_next(file_ahead *self);

/* After that empty block, appends to `rest` what was read but not handed out. Frees it any time. */
void file_ahead_stop(file_ahead *self, lmsg_buffer *rest);

#endif
