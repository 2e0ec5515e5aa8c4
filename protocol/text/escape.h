/* Escaping and UTF-8. A backslash, a control character (DEL and C1 too) and a byte that is not
 * valid UTF-8 are written as \\, \t, \n, \r or \xHH; inside quotes a quote is \" as well. */
#ifndef LMSG_TEXT_ESCAPE_H
#define LMSG_TEXT_ESCAPE_H

#include "base/buffer.h"

enum {
    LMSG_ESCAPE_GROWTH = 4,    /* the most bytes that one byte becomes */
    LMSG_UTF8_LIMIT = 4,       /* the most bytes that one character takes */
    LMSG_REPLACEMENT = 0xFFFD, /* the character that stands for an invalid one */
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

/* Appends text with its escapes undone. A backslash that starts no escape stays. */
void lmsg_unescape(lmsg_buffer *out, lmsg_slice text);

/* Fast scans. Each gives the length of the longest prefix that is... */
size_t lmsg_plain_length(lmsg_slice text);    /* printable ASCII other than \ */
size_t lmsg_unquoted_length(lmsg_slice text); /* printable ASCII other than \ and " */
size_t lmsg_utf8_length(lmsg_slice text);     /* valid UTF-8 */

/* Reads the first character. Returns its length, or 0 if the text is empty or does not start with
 * valid UTF-8 (overlong forms and surrogates are not). */
size_t lmsg_utf8_decode(lmsg_slice text, uint32_t *character);

/* Writes up to LMSG_UTF8_LIMIT bytes and returns the end. What is no character becomes U+FFFD. */
char *lmsg_utf8_encode(char *to, uint32_t character);

/* At most the first `limit` bytes, and fewer if that would split a character. */
lmsg_slice lmsg_utf8_first(lmsg_slice text, size_t limit);

#endif
