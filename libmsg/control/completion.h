/* A completion in the making: the word under the cursor, and the best candidates for it so far. */
#ifndef LMSG_CONTROL_COMPLETION_H
#define LMSG_CONTROL_COMPLETION_H

#include "control/catalog.h"
#include "control/commands.h"

enum {
    LMSG_CANDIDATE_LIMIT = 200
};

typedef struct lmsg_candidate {
    char *text; /* its help follows its terminator */
    bool names_field;
} lmsg_candidate;

struct lmsg_completion {
    lmsg_words words;
    size_t index; /* of the word under the cursor, which is `words.count` if it is still empty */
    lmsg_slice typed; /* what a candidate must start with */
    size_t start;     /* of that in the line */
    const lmsg_signature *signature;
    lmsg_filling filling; /* from the words before the cursor's */

    lmsg_lacking lacking;
    lmsg_buffer usage;
    lmsg_buffer hint;
    lmsg_buffer scratch;
    lmsg_buffer common;
    size_t total;
    size_t count;
    bool failed;
    lmsg_candidate candidates[LMSG_CANDIDATE_LIMIT]; /* in order */
};

/* Counts a text if it matches, and says whether it is among the best so far. If so, the caller goes
 * on to lmsg_completion_keep. The two are apart so that most candidates need no help made. */
bool lmsg_completion_count(lmsg_completion *completion, lmsg_slice text);
void lmsg_completion_keep(lmsg_completion *completion, lmsg_slice text, lmsg_slice help,
                          bool names_field);

/* Offers the names of a bool or an enum. */
void lmsg_completion_offer_values(lmsg_completion *completion, const lmsg_shape *shape);

/* Completes the words from `first` on as a signature's: sets the hint, and offers values and names.
 * Returns the shape under the cursor, or null. */
const lmsg_shape *lmsg_completion_offer_signature(lmsg_completion *completion,
                                                  const lmsg_signature *signature, size_t first);

#endif
