/* The ways to finish the word before the cursor, from the game or from a list of the console's own.
 */
#ifndef MSGCON_MODEL_COMPLETION_H
#define MSGCON_MODEL_COMPLETION_H

#include "model/editor.h"
#include "model/texts.h"
#include "wire/json.h"

/* A zeroed completion is empty and ready. */
typedef struct completion {
    size_t start; /* the bytes of the line that a candidate replaces */
    size_t end;
    text_list candidates;
    text_list helps;
    uint64_t total; /* of which `candidates` may hold only the first */
    lmsg_buffer common;
    lmsg_buffer usage;
    lmsg_buffer hint;
    bool listed;   /* the user has asked to see the candidates */
    bool cycling;  /* and is stepping through them */
    size_t chosen; /* while cycling */
} completion;

/* Leaves it zeroed. */
void completion_free(completion *self);

/* Each starts afresh, for a line of this length up to the cursor. An open list stays open while
 * the word is the same one. */
void completion_read(completion *self, size_t length, lmsg_json result);
void completion_begin(completion *self, size_t start, size_t end);

/* After completion_begin: adds a candidate if it begins with `typed`. */
void completion_offer(completion *self, lmsg_slice typed, lmsg_slice text, lmsg_slice help);

/* What Tab does: inserts as much as is certain, else lists the candidates, and then steps through
 * them. */
void completion_apply(completion *self, editor *into, bool backwards);

#endif
