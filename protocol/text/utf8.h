/* UTF-8, a character at a time. Overlong forms and surrogates are not valid. */
#ifndef LMSG_TEXT_UTF8_H
#define LMSG_TEXT_UTF8_H

#include "base/slice.h"

enum {
    LMSG_UTF8_LIMIT = 4,       /* the most bytes that one character takes */
    LMSG_REPLACEMENT = 0xFFFD, /* the character that stands for an invalid one */
};

static inline bool lmsg_utf8_is_continuation(char byte) {
    return ((uint8_t)byte & 0xC0) == 0x80;
}

/* Reads the first character. Returns its length, or 0 if the text is empty or does not start with
 * a valid one. */
size_t lmsg_utf8_decode(lmsg_slice text, uint32_t *character);

/* Writes up to LMSG_UTF8_LIMIT bytes and returns the end. What is no character becomes U+FFFD. */
char *lmsg_utf8_encode(char *to, uint32_t character);

/* At most the first `limit` bytes, and fewer if that would split a character. */
lmsg_slice lmsg_utf8_first(lmsg_slice text, size_t limit);

#endif
