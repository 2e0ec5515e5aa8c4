/* The last few records of a stream, for showing beside a failure. */
#ifndef MSGCON_COMMANDS_RECENT_H
#define MSGCON_COMMANDS_RECENT_H

#include "base/buffer.h"

/* Appends whole lines to `recent`, and keeps only its last few. */
void recent_add(lmsg_buffer *recent, lmsg_slice lines);

/* Appends them as indented text under a heading, each after a line end; nothing if there are none.
 */
void recent_write(const lmsg_buffer *recent, lmsg_buffer *out);

/* Appends a line end and one record line, in the same way. */
void recent_write_line(lmsg_slice line, lmsg_buffer *out);

#endif
