/* A recorder's contents as the wire's lines. */
#ifndef MSGCON_FILES_RECORDED_H
#define MSGCON_FILES_RECORDED_H

#include "base/buffer.h"

/* Appends a `hello`, the records, and a `gap` for those that have aged out. `message` gets the path
 * and the cause of a failure, or else a notice if the game has crashed or is stopped. A damaged
 * recorder fails too, having given what is left of it. */
bool recorded_lines(const char *path, lmsg_buffer *lines, lmsg_buffer *message);

#endif
