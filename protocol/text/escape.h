/* Escaping. A backslash, a control character (DEL and C1 too) and a byte that is not
 * valid UTF-8 are written as \\, \t, \n, \r or \xHH; inside quotes a quote is \" as well. */
#ifndef LMSG_TEXT_ESCAPE_H
#define LMSG_TEXT_ESCAPE_H

#include "base/buffer.h"
#include "text/plain.h"
#include "text/utf8.h"

enum {
    LMSG_ESCAPE_GROWTH = 4 /* the most bytes that one byte becomes */
};

/* Appends text, escaped. It must not lie in `out`. */
void lmsg_escape(lmsg_buffer *out, lmsg_slice text);

/* Appends text escaped and between double quotes, as one word of command syntax. */
void lmsg_escape_quoted(lmsg_buffer *out, lmsg_slice text);

/* Escapes into room for LMSG_ESCAPE_GROWTH * text.length bytes, and returns the end. With `quoted`
 * it escapes quotes too, but adds none. */
char *lmsg_escape_to(char *to, lmsg_slice text, bool quoted);

/* Reads the escape at the front of `text`, which starts with its backslash. Returns its length, or
 * 0 if it is unknown or incomplete. \" and \x00 are escapes like any other here. */
size_t lmsg_unescape_one(lmsg_slice text, char *byte);

/* Whether it starts with one of \\, \t, \n, \r and \". */
static inline bool lmsg_starts_with_short_escape(lmsg_slice text) {
    char byte;
    return text.length > 0 && text.data[0] == '\\' && lmsg_unescape_one(text, &byte) == 2;
}

/* Appends text with its escapes undone. A backslash that starts no escape stays. */
void lmsg_unescape(lmsg_buffer *out, lmsg_slice text);

#endif
