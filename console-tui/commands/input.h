/* Reading a small file whole. */
#ifndef MSGCON_COMMANDS_INPUT_H
#define MSGCON_COMMANDS_INPUT_H

#include "base/buffer.h"

/* Appends the bytes of a file, or of standard input for "-". False, having said why, if it cannot
 * be read or holds more than 64 MiB. */
bool input_read(const char *path, lmsg_buffer *text);

#endif
