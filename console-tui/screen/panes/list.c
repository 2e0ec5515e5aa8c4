/* A list's cursor. */
#include "screen/panes/list.h"

#include "base/compiler.h"

enum {
    WHEEL_ROWS = 3
};

int32_t movement_distance(movement how, int32_t height) {
    /* Each movement up is followed by its twin down. */
    const int32_t lengths[] = {
        1, LMSG_MAX(1, height - 1), LMSG_MAX(1, height / 2), WHEEL_ROWS, INT32_MAX, 0};
    return how % 2 ? lengths[how / 2] : -lengths[how / 2];
}

void list_move(list_cursor *self, movement how, size_t count) {
    const int64_t wanted = (int64_t)self->index + movement_distance(how, self->height);
    self->index = (size_t)LMSG_MAX(0, LMSG_MIN(wanted, (int64_t)count - 1));
}

void list_fit(list_cursor *self, size_t count, int32_t height) {
    const size_t rows = (size_t)LMSG_MAX(1, height);
    self->height = height;
    self->index = LMSG_MIN(self->index, count - (count > 0));
    self->top = LMSG_MIN(self->top, LMSG_MIN(self->index, count - LMSG_MIN(count, rows)));
    if (self->index >= self->top + rows) {
        self->top = self->index + 1 - rows;
    }
}
