/* The grid of cells that the panes draw on, and the pen that they draw with. Whatever text a pen is
 * given, only printable characters reach a cell: the rest are spelt out. */
#ifndef MSGCON_SCREEN_TERMINAL_CANVAS_H
#define MSGCON_SCREEN_TERMINAL_CANVAS_H

#include "base/buffer.h"
#include "screen/terminal/theme.h"

enum {
    CELL_CHARACTERS = 4 /* one, and its combining marks */
};

typedef struct cell {
    uint32_t characters[CELL_CHARACTERS]; /* all zero in the right half of a wide one */
    style style;
    uint8_t width;
} cell;

typedef struct rect {
    int32_t x;
    int32_t y;
    int32_t width;
    int32_t height;
} rect;

/* A zeroed canvas is empty and ready. */
typedef struct canvas {
    cell *cells;
    size_t capacity;
    int32_t width;
    int32_t height;
    int32_t cursor_x; /* negative while it is hidden */
    int32_t cursor_y;
    bool ascii; /* decorations keep to ASCII */
} canvas;

/* Blanks it, at a size. If memory ran out it has no cells. */
void canvas_reset(canvas *self, int32_t width, int32_t height);
void canvas_free(canvas *self);

/* Each takes a strip, or as much as there is, off one side of a rect and returns it. */
rect rect_take_top(rect *from, int32_t height);
rect rect_take_bottom(rect *from, int32_t height);
rect rect_take_left(rect *from, int32_t width);

static inline bool rect_holds(rect area, int32_t x, int32_t y) {
    return x >= area.x && x < area.x + area.width && y >= area.y && y < area.y + area.height;
}

/* A pen may stand outside its clip, where it moves but leaves no mark. */
typedef struct pen {
    canvas *canvas;
    rect clip;
    int32_t x;
    int32_t y;
    style style;
    bool wraps;     /* at the clip's right edge and at line feeds */
    bool measures;  /* it leaves no mark anywhere */
    int32_t margin; /* where a wrapped line starts */
} pen;

/* A pen at the start of one of a rect's rows, and clipped to that row. */
pen pen_at(canvas *on, rect area, int32_t row);

/* Each sets the ink, and leaves it set. Text past the pen's reach costs nothing. */
void pen_write(pen *self, ink colour, lmsg_slice text);
void pen_text(pen *self, ink colour, const char *text);
void pen_bold(pen *self, ink colour, lmsg_slice text);
void pen_printf(pen *self, ink colour, const char *format, ...) LMSG_PRINTF_LIKE(3, 4);
void pen_glyph(pen *self, ink colour, glyph which, int32_t count);

/* Text in exactly `width` columns: padded, or cut with a mark. */
void pen_column(pen *self, ink colour, lmsg_slice text, int32_t width);

/* Blanks up to a column, in the pen's paper. */
void pen_pad(pen *self, int32_t x);

/* Gives the pen's clip a paper, and the pen too. */
void pen_fill(pen *self, paper background);

void pen_new_line(pen *self);

/* Whether a wrapping pen had better start a new line than write a blank and a word this long. */
bool pen_should_break(const pen *self, size_t length);

/* Takes columns off the right of the pen's clip, and returns a pen for them. If there is no room
 * beside what is written, that pen has an empty clip. */
pen pen_take_right(pen *self, int32_t width);

static inline int32_t pen_right(const pen *self) {
    return self->clip.x + self->clip.width;
}

/* The columns that a pen would take for a text, counted no further than `limit`. */
int32_t text_width(lmsg_slice text, int32_t limit);

#endif
