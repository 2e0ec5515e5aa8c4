/* The level and the channel that a line of an ordinary log names in its heading, as in
 * "WARNING: ...", "[09:00:00] [net] [error] ..." or "LogNet: Warning: ...". */
#ifndef MSGCON_FILES_TEXT_TAGS_H
#define MSGCON_FILES_TEXT_TAGS_H

#include "base/slice.h"

enum {
    TEXT_CHANNEL_LIMIT = 40 /* bytes */
};

typedef struct text_tags {
    uint8_t level;      /* info if the line names none */
    lmsg_slice channel; /* letters, digits and `_.-`; TEXT_DEFAULT_CHANNEL if it names none */
} text_tags;

#define TEXT_DEFAULT_CHANNEL "output"

text_tags text_tags_read(lmsg_slice line);

#endif
