/* Standard output, for text other than records. */
#ifndef MSGCON_COMMANDS_OUTPUT_H
#define MSGCON_COMMANDS_OUTPUT_H

#include "base/buffer.h"

/* Writes at once. On a terminal, what would act on it is spelt out; elsewhere no byte changes. */
void output_write(lmsg_slice text);

/* Writes the buffer's text likewise, and frees it. */
void output_take(lmsg_buffer *text);

/* The exit code for a failed write, having said why. A reader that left early, as `head` does, is
 * no failure. Takes 0 too. */
int output_status_of(int error);

/* The same for the first of this file's writes that failed. */
int output_status(void);

#endif
