/* Moving in a pane that is a list. */
#ifndef MSGCON_SCREEN_PANES_LIST_H
#define MSGCON_SCREEN_PANES_LIST_H

#include <stddef.h>
#include <stdint.h>

typedef enum movement {
    MOVE_UP,
    MOVE_DOWN,
    MOVE_PAGE_UP,
    MOVE_PAGE_DOWN,
    MOVE_HALF_UP,
    MOVE_HALF_DOWN,
    MOVE_WHEEL_UP,
    MOVE_WHEEL_DOWN,
    MOVE_TOP,
    MOVE_BOTTOM,
    MOVE_LEFT,
    MOVE_RIGHT,
} movement;

/* In rows, in a pane of that height; negative upwards. */
int32_t movement_distance(movement how, int32_t height);

typedef struct list_cursor {
    size_t index;
    size_t top;
    int32_t height;
} list_cursor;

void list_move(list_cursor *self, movement how, size_t count);

/* Keeps the index within the count, and scrolls so that it shows in a pane of that height. */
void list_fit(list_cursor *self, size_t count, int32_t height);

#endif
