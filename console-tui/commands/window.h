/* Hands records to a group of expectations, for `expect` and --until. Each record goes to the first
 * that is unmet and matches it. Command records meet none.
 *
 * A window opens at a command's own record, but only the reply says which that is, and records do
 * not wait for the reply. Until then it holds the few that could matter. */
#ifndef MSGCON_COMMANDS_WINDOW_H
#define MSGCON_COMMANDS_WINDOW_H

#include "filter/filter.h"

typedef struct expectation {
    filter *filter;     /* borrowed */
    uint64_t met_by;    /* a record's number, or 0 */
    lmsg_buffer record; /* its line */
    size_t held_count;  /* of its matches since the last Command record */
} expectation;

/* Start with it zeroed. */
typedef struct window {
    expectation *items;
    size_t count;
    size_t capacity;
    bool is_open;
    uint64_t after_seq;
    lmsg_buffer held;
} window;

/* False if memory ran out. */
bool window_add(window *self, filter *expected);

void window_offer(window *self, const lmsg_record *record);

/* From here on the records above `after_seq` count, also those that were offered before. */
void window_open(window *self, uint64_t after_seq);

/* Leaves it zeroed. */
void window_free(window *self);

#endif
