/* A growing list of texts that it owns. A zeroed list is empty and ready. */
#ifndef MSGCON_MODEL_TEXTS_H
#define MSGCON_MODEL_TEXTS_H

#include "base/slice.h"

typedef struct text_list {
    lmsg_slice *items; /* each has a terminator after it */
    size_t count;
    size_t capacity;
} text_list;

/* Copies the text. Does nothing if memory ran out. */
void texts_add(text_list *list, lmsg_slice text);
void texts_remove(text_list *list, size_t index);

/* The index of an equal text, or the count. */
size_t texts_find(const text_list *list, lmsg_slice text);

/* Leaves it zeroed. */
void texts_free(text_list *list);

/* Whether `part` occurs in the text, in any ASCII letter case. */
bool text_contains_blind(lmsg_slice text, lmsg_slice part);

#endif
