/* Making any text harmless to a terminal. Whatever a game or a file supplied goes through here. */
#ifndef MSGCON_PRINT_SAFE_H
#define MSGCON_PRINT_SAFE_H

#include "base/buffer.h"

/* Appends text as valid UTF-8 on one line. Control characters (DEL and C1 too) and invalid bytes
 * are spelt `\t`, `\n`, `\r` or `\xHH`; direction controls and line separators, `\u202e` and so on.
 * A backslash stays as it is, so doing this twice changes nothing. */
void safe_append(lmsg_buffer *out, lmsg_slice text);

/* The same, but line feeds and tabs stay: for a command's output or an error. */
void safe_append_lines(lmsg_buffer *out, lmsg_slice text);

/* The same as safe_append, for a column as it is on the wire: its escapes are read first. */
void safe_append_escaped(lmsg_buffer *out, lmsg_slice column);

/* How many leading bytes safe_append would leave as they are. */
size_t safe_length(lmsg_slice text);

#endif
