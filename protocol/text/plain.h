/* Fast scans for plain text, which the wire, JSON and a terminal all take as it is: valid UTF-8
 * with no backslash, no control character and none that steers text. */
#ifndef LMSG_TEXT_PLAIN_H
#define LMSG_TEXT_PLAIN_H

#include "base/slice.h"

static inline bool lmsg_is_control(uint32_t character) {
    return character < 0x20 || (character >= 0x7F && character < 0xA0);
}

/* Those that reorder or break a line although they are no control characters. */
static inline bool lmsg_steers_text(uint32_t character) {
    return character == 0x061C || character == 0x200E || character == 0x200F ||
           (character >= 0x2028 && character <= 0x202E) ||
           (character >= 0x2066 && character <= 0x206F);
}

/* Each gives the length of the longest prefix that is... */
size_t lmsg_plain_length(lmsg_slice text);    /* plain */
size_t lmsg_unquoted_length(lmsg_slice text); /* plain, with no double quote */
size_t lmsg_utf8_length(lmsg_slice text);     /* valid UTF-8 */

#endif
