/* Laying rows out, and moving among them. */
#include "model/viewport.h"

#include <stdlib.h>

static int32_t height_of(const viewport *self, view_row row) {
    const int32_t wanted = self->measure ? self->measure(self->user, row) : 1;
    return LMSG_MAX(1, LMSG_MIN(wanted, self->height));
}

static view_result find_anchor(const viewport *self, uint64_t deadline, view_row *row) {
    if (self->following) {
        return view_find(self->view, UINT64_MAX, BACKWARD, deadline, row);
    }
    const view_result ahead = view_find(self->view, self->selected, FORWARD, deadline, row);
    return ahead == VIEW_NONE ? view_find(self->view, self->selected, BACKWARD, deadline, row)
                              : ahead;
}

/* Puts the anchor and the rows above it in place. */
static view_result fill_upwards(viewport *self, view_row anchor, uint64_t deadline) {
    const int32_t anchor_height = height_of(self, anchor);
    const int32_t lowest = self->height - anchor_height;
    size_t top = VIEWPORT_ROW_LIMIT - 1;
    placed_row *rows = self->rows;
    rows[top] = (placed_row){
        anchor, self->following ? lowest : LMSG_MAX(0, LMSG_MIN(self->selected_y, lowest)),
        anchor_height};
    view_result result = VIEW_FOUND;
    view_row above;
    while (rows[top].y > 0 && (result = view_step(self->view, rows[top].row, BACKWARD, deadline,
                                                  &above)) == VIEW_FOUND) {
        const int32_t height = height_of(self, above);
        rows[top - 1] = (placed_row){above, rows[top].y - height, height};
        top--;
    }
    const int32_t slack = result == VIEW_NONE ? rows[top].y : 0;
    for (; top < VIEWPORT_ROW_LIMIT; top++) {
        rows[self->count] = rows[top];
        rows[self->count++].y -= slack;
    }
    self->current = self->count - 1;
    return result;
}

static view_result fill_downwards(viewport *self, uint64_t deadline) {
    for (;;) {
        const placed_row *last = &self->rows[self->count - 1];
        const int32_t y = last->y + last->height;
        view_row below;
        const view_result result = y < self->height
                                       ? view_step(self->view, last->row, FORWARD, deadline, &below)
                                       : VIEW_NONE;
        if (result != VIEW_FOUND) {
            return result;
        }
        self->rows[self->count++] = (placed_row){below, y, height_of(self, below)};
    }
}

void viewport_lay_out(viewport *self, int32_t height, uint64_t deadline) {
    self->height = LMSG_MAX(1, LMSG_MIN(height, VIEWPORT_ROW_LIMIT));
    self->count = 0;
    view_row anchor;
    const view_result found = find_anchor(self, deadline, &anchor);
    self->pending = found == VIEW_PENDING;
    if (found == VIEW_FOUND) {
        self->pending = fill_upwards(self, anchor, deadline) == VIEW_PENDING;
        self->pending |= fill_downwards(self, deadline) == VIEW_PENDING;
    }
}

const placed_row *viewport_current(const viewport *self) {
    return self->count > 0 ? &self->rows[self->current] : nullptr;
}

void viewport_follow(viewport *self) {
    self->following = true;
}

static void select_at(viewport *self, uint64_t line, int32_t y) {
    if (self->following) {
        self->following = false;
        self->unseen = self->view->store->end_line;
    }
    self->selected = line;
    self->selected_y = LMSG_MAX(0, LMSG_MIN(y, self->height - 1));
}

void viewport_select(viewport *self, uint64_t line) {
    int32_t y = self->height / 2;
    for (size_t i = 0; i < self->count; i++) {
        if (self->rows[i].row.first <= line && line <= self->rows[i].row.last) {
            y = self->rows[i].y;
        }
    }
    select_at(self, line, y);
}

/* Walks from the current row until it has covered `distance`, in rows or in lines of the screen. */
static view_result walk(viewport *self, int32_t distance, bool scrolls, uint64_t deadline) {
    const direction way = distance < 0 ? BACKWARD : FORWARD;
    placed_row at = self->rows[self->current];
    view_result result = VIEW_FOUND;
    view_row next;
    for (int32_t left = abs(distance);
         left > 0 &&
         (result = view_step(self->view, at.row, way, deadline, &next)) == VIEW_FOUND;) {
        const int32_t height = height_of(self, next);
        const int32_t covered = way == FORWARD ? at.height : height;
        at = (placed_row){next, at.y + (scrolls ? 0 : way * covered), height};
        left -= scrolls ? covered : 1;
    }
    select_at(self, at.row.last, at.y);
    return result;
}

void viewport_step(viewport *self, int32_t rows, uint64_t deadline) {
    if (self->count == 0 || (self->following && rows > 0)) {
        return;
    }
    const int32_t distance = self->following ? rows + 1 : rows; /* the first step only selects */
    if (walk(self, distance, false, deadline) == VIEW_NONE && rows > 0) {
        viewport_follow(self);
    }
}

void viewport_scroll(viewport *self, int32_t distance, uint64_t deadline) {
    if (self->count == 0 || (self->following && distance > 0)) {
        return;
    }
    walk(self, distance, true, deadline);
    if (distance > 0) {
        viewport_lay_out(self, self->height, deadline);
        view_row beyond;
        if (self->count > 0 && view_step(self->view, self->rows[self->count - 1].row, FORWARD,
                                         deadline, &beyond) == VIEW_NONE) {
            viewport_follow(self);
        }
    }
}
