/* One printf conversion as text, not yet escaped, as in the C locale. */
#ifndef LMSG_FORMAT_RENDER_H
#define LMSG_FORMAT_RENDER_H

#include "base/buffer.h"
#include "format/conversion.h"

/* For an operand that has bytes, the word is as format/capture.h leaves it. */
typedef struct lmsg_argument {
    uint64_t word;
    const char *bytes;
} lmsg_argument;

/* The room that a conversion needs, besides that for its argument's bytes. */
size_t lmsg_render_room(const lmsg_conversion *conversion);

/* Writes a conversion that has a supported operand and no star left, and returns the end. A string
 * is taken as already held to its precision. */
char *lmsg_render(char *to, const lmsg_conversion *conversion, lmsg_argument argument);

/* A message under way at the end of a buffer, of which only `limit` bytes are wanted. However wide
 * its conversions are, time and memory stay within a few times that. */
typedef struct lmsg_draft {
    lmsg_buffer *out;
    size_t start;
    size_t limit;
    uint64_t lost;
} lmsg_draft;

void lmsg_draft_append(lmsg_draft *draft, lmsg_slice text);
void lmsg_draft_render(lmsg_draft *draft, const lmsg_conversion *conversion,
                       lmsg_argument argument);

/* Cuts it to its limit, between characters. Then `lost` is final. */
void lmsg_draft_finish(lmsg_draft *draft);

#endif
