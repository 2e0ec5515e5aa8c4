/* Which rows of a view are on the screen. They are laid out around the selected line, which is what
 * keeps it in place when the view changes, or upwards from the last line while following. */
#ifndef MSGCON_MODEL_VIEWPORT_H
#define MSGCON_MODEL_VIEWPORT_H

#include "model/view.h"

enum {
    VIEWPORT_ROW_LIMIT = 512
};

typedef struct placed_row {
    view_row row;
    int32_t y; /* negative if it starts above the screen */
    int32_t height;
} placed_row;

typedef struct viewport {
    view *view;
    int32_t (*measure)(void *user, view_row row); /* a row's height; null if all are 1 */
    void *user;

    bool following;
    uint64_t selected;  /* while the view hides it, its nearest row stands in */
    int32_t selected_y; /* where it is wanted */
    uint64_t unseen;    /* the first line that came after following stopped */

    /* What the last layout gave. */
    int32_t height;
    placed_row rows[VIEWPORT_ROW_LIMIT];
    size_t count;
    size_t current; /* the selected row, or the last one while following */
    bool pending;   /* rows are missing until the view has judged more */
} viewport;

void viewport_lay_out(viewport *self, int32_t height, uint64_t deadline);

/* The current row, or null if there are no rows. */
const placed_row *viewport_current(const viewport *self);

void viewport_follow(viewport *self);

/* Selects a line. The screen moves only if the line is not on it. */
void viewport_select(viewport *self, uint64_t line);

/* Moves the selection by rows; past the last one it follows again. */
void viewport_step(viewport *self, int32_t rows, uint64_t deadline);

/* Moves the screen by lines of the screen; on reaching the end it follows again. */
void viewport_scroll(viewport *self, int32_t distance, uint64_t deadline);

#endif
