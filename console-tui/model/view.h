/* The lines that pass the level, the channel tree and the filter. A change costs nothing at once:
 * each chunk is judged when something looks at it, and no call works much past its deadline, which
 * is on lmsg_clock_steady_ns. */
#ifndef MSGCON_MODEL_VIEW_H
#define MSGCON_MODEL_VIEW_H

#include "model/sieve.h"

typedef struct view {
    store *store;
    uint8_t level;
    bool folds;
    sieve sieve;
    uint64_t filtered_at; /* commands and replies from this line on pass whatever the filter is */
    uint64_t generation;
    lmsg_buffer admissions; /* for each kind so far */
} view;

typedef enum view_result {
    VIEW_FOUND,
    VIEW_NONE,
    VIEW_PENDING, /* the deadline came first; ask again */
} view_result;

/* Shown lines that repeat one another with no other shown between them, or a single one. */
typedef struct view_row {
    uint64_t first;
    uint64_t last;
    uint64_t count;
} view_row;

void view_open(view *self, store *lines, uint8_t level);
void view_close(view *self);

/* Call it after changing the level, or what the channel tree hides. */
void view_changed(view *self);

/* Takes the filter over. Null lets everything through. */
void view_set_filter(view *self, filter *chosen);

/* A chunk's marks, brought up to date. Null if the deadline came first. */
const chunk_marks *view_marks(view *self, chunk *of, uint64_t deadline);

/* The row of the nearest shown line in a direction, `from` included. */
view_result view_find(view *self, uint64_t from, direction way, uint64_t deadline, view_row *row);

/* The row that follows or precedes another. */
view_result view_step(view *self, view_row from, direction way, uint64_t deadline, view_row *row);

/* Judges chunks that nothing has looked at, newest first. Returns the percentage that is done. */
uint32_t view_sweep(view *self, uint64_t deadline);

/* Once the sweep is done, looks for the filter's matches among the lines that the level and the
 * tree hide. False if the deadline came first. */
bool view_find_withheld(view *self, uint64_t deadline);

/* What is known so far of the whole view. */
typedef struct view_totals {
    uint64_t shown; /* without notices */
    uint64_t matching;
    withheld_lines withheld;
} view_totals;

view_totals view_total(const view *self);

/* The lines from `from` on that are known to be shown. */
uint64_t view_count(const view *self, uint64_t from);

#endif
