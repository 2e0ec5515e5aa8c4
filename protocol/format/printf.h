/* printf for a format that is known only at run time. */
#ifndef LMSG_FORMAT_PRINTF_H
#define LMSG_FORMAT_PRINTF_H

#include "base/buffer.h"

/* Appends, unescaped, the text that a log call would give, whatever the thread's locale and however
 * many arguments there are. Any thread. */
void lmsg_printf_list(lmsg_buffer *out, const char *format, va_list arguments)
    LMSG_PRINTF_LIKE(2, 0);

#endif
