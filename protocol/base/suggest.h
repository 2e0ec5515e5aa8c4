/* "Did you mean": finds the known name nearest to a mistyped one. */
#ifndef LMSG_BASE_SUGGEST_H
#define LMSG_BASE_SUGGEST_H

#include "base/buffer.h"

/* Start with only `typed` set. */
typedef struct lmsg_suggestion {
    lmsg_slice typed;
    lmsg_slice best; /* borrowed from the caller; empty while nothing is near */
    size_t distance;
} lmsg_suggestion;

void lmsg_suggestion_consider(lmsg_suggestion *suggestion, lmsg_slice candidate);

/* Considers a dotted name and each of its beginnings. Says whether one of them is what was typed.
 */
bool lmsg_suggestion_consider_dotted(lmsg_suggestion *suggestion, lmsg_slice name);

/* Appends `; did you mean "NAME"?` if a candidate was near, and says whether one was. */
bool lmsg_suggestion_append(const lmsg_suggestion *suggestion, lmsg_buffer *out);

#endif
