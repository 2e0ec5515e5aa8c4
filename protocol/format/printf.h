/* printf for a format that is known only at run time. */
#ifndef LMSG_FORMAT_PRINTF_H
#define LMSG_FORMAT_PRINTF_H

#include "format/capture.h"

/* Appends, unescaped, the text that a log call would give, whatever the thread's locale and however
 * many arguments there are. Past `limit` bytes, which is at most LMSG_REPLY_LIMIT, it is cut with
 * no marker. Returns the bytes left out. Any thread. */
uint64_t lmsg_printf_limited(lmsg_buffer *out, size_t limit, const char *format, va_list arguments)
    LMSG_PRINTF_LIKE(3, 0);

/* The same, cut and marked only at LMSG_REPLY_LIMIT. */
void lmsg_printf_list(lmsg_buffer *out, const char *format, va_list arguments)
    LMSG_PRINTF_LIKE(2, 0);

/* The types in which a format's arguments are passed. */
typedef struct lmsg_printf_types {
    uint8_t count;
    uint8_t types[LMSG_ARGUMENT_LIMIT];
} lmsg_printf_types;

/* False if it takes more arguments than a log call may have. */
bool lmsg_printf_list_types(lmsg_slice format, lmsg_printf_types *types);

/* Arguments as format/capture.h takes them. A long double's word points into `spill`. */
typedef struct lmsg_printf_words {
    uint64_t words[LMSG_ARGUMENT_LIMIT];
    long double spill[LMSG_ARGUMENT_LIMIT];
} lmsg_printf_words;

void lmsg_printf_take(const lmsg_printf_types *types, va_list arguments, lmsg_printf_words *taken);

#endif
