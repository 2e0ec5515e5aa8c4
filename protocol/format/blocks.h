/* Copies short texts in whole blocks, which spares a call and the branches on their length. */
#ifndef LMSG_FORMAT_BLOCKS_H
#define LMSG_FORMAT_BLOCKS_H

#include "base/compiler.h"

#include <string.h>

enum {
    LMSG_BLOCK = 32
};

/* Returns the copy's end. Reads and writes up to LMSG_BLOCK bytes past the text's end. */
static LMSG_ALWAYS_INLINE char *lmsg_copy_blocks(char *to, const char *text, size_t length) {
    memcpy(to, text, LMSG_BLOCK);
    for (size_t done = LMSG_BLOCK; LMSG_UNLIKELY(done < length); done += LMSG_BLOCK) {
        memcpy(to + done, text + done, LMSG_BLOCK);
    }
    return to + length;
}

#endif
