/* printf for a format that is known only at run time. */
#ifndef LMSG_FORMAT_PRINTF_H
#define LMSG_FORMAT_PRINTF_H

#include "base/buffer.h"

/* Appends, unescaped, the text that a log call would give, whatever the thread's locale and however
 * many arguments there are. Past `limit` bytes, which is at most LMSG_REPLY_LIMIT, it is cut with
 * no marker. Returns the bytes left out. Any thread. */
uint64_t lmsg_printf_limited(lmsg_buffer *out, size_t limit, const char *format, va_list arguments)
    LMSG_PRINTF_LIKE(3, 0);

/* The same, cut and marked only at LMSG_REPLY_LIMIT. */
void lmsg_printf_list(lmsg_buffer *out, const char *format, va_list arguments)
    LMSG_PRINTF_LIKE(2, 0);

#endif
