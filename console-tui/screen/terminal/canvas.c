/* Cells, rects and the pen. */
#include "screen/terminal/canvas.h"

#include "base/allocate.h"
#include "model/characters.h"
#include "print/safe.h"
#include "text/escape.h"

#include <stdio.h>

enum {
    TAB_WIDTH = 4
};

static cell blank(style look_of) {
    return (cell){{' '}, look_of, 1};
}

void canvas_reset(canvas *self, int32_t width, int32_t height) {
    const size_t count = (size_t)width * (size_t)height;
    const bool fits = lmsg_grow(&self->cells, &self->capacity, count, sizeof *self->cells);
    self->width = fits ? width : 0;
    self->height = fits ? height : 0;
    self->cursor_x = -1;
    for (size_t i = 0; fits && i < count; i++) {
        self->cells[i] = blank((style){});
    }
}

void canvas_free(canvas *self) {
    lmsg_free(self->cells);
    *self = (canvas){};
}

rect rect_take_top(rect *from, int32_t height) {
    const rect strip = {from->x, from->y, from->width, LMSG_MAX(0, LMSG_MIN(height, from->height))};
    from->y += strip.height;
    from->height -= strip.height;
    return strip;
}

rect rect_take_bottom(rect *from, int32_t height) {
    height = LMSG_MAX(0, LMSG_MIN(height, from->height));
    from->height -= height;
    return (rect){from->x, from->y + from->height, from->width, height};
}

rect rect_take_left(rect *from, int32_t width) {
    const rect strip = {from->x, from->y, LMSG_MAX(0, LMSG_MIN(width, from->width)), from->height};
    from->x += strip.width;
    from->width -= strip.width;
    return strip;
}

pen pen_at(canvas *on, rect area, int32_t row) {
    const rect clip = {area.x, area.y + row, area.width, row >= 0 && row < area.height};
    return (pen){.canvas = on, .clip = clip, .x = clip.x, .y = clip.y, .margin = clip.x};
}

/* Null where the pen leaves no mark. */
static cell *cell_at(const pen *self, int32_t x) {
    if (self->measures || !rect_holds(self->clip, x, self->y) ||
        !rect_holds((rect){0, 0, self->canvas->width, self->canvas->height}, x, self->y)) {
        return nullptr;
    }
    return &self->canvas->cells[(ptrdiff_t)self->y * self->canvas->width + x];
}

/* Half of a wide character cannot stay when the other half is overwritten. */
static void overwrite(cell *target, cell contents) {
    if (target->width != 1) {
        cell *other = target->width == 2 ? target + 1 : target - 1;
        *other = blank(other->style);
    }
    *target = contents;
}

static void combine(const pen *self, uint32_t mark) {
    cell *base = cell_at(self, self->x - 1);
    base = base && base->width == 0 ? base - 1 : base;
    for (size_t i = 1; base && i < CELL_CHARACTERS; i++) {
        if (base->characters[i] == 0) {
            base->characters[i] = mark;
            return;
        }
    }
}

void pen_new_line(pen *self) {
    self->x = self->margin;
    self->y++;
}

static void put(pen *self, uint32_t character, int32_t width) {
    if (width == 0) {
        combine(self, character);
        return;
    }
    if (self->wraps && self->x + width > pen_right(self) && self->x > self->margin) {
        pen_new_line(self);
    }
    cell *left = cell_at(self, self->x);
    cell *right = width == 2 ? cell_at(self, self->x + 1) : nullptr;
    if (left) {
        overwrite(left, width == 1 ? (cell){{character}, self->style, 1} : blank(self->style));
    }
    if (right) {
        overwrite(right, blank(self->style));
    }
    if (left && right) {
        *left = (cell){{character}, self->style, 2};
        *right = (cell){{}, self->style, 0};
    }
    self->x += width;
}

static void spell_out(pen *self, lmsg_slice bytes) {
    lmsg_buffer spelt = {};
    safe_append(&spelt, bytes);
    const uint8_t colour = self->style.ink;
    self->style.ink = INK_FAINT;
    for (size_t i = 0; i < spelt.length; i++) {
        put(self, (uint8_t)spelt.data[i], 1);
    }
    self->style.ink = colour;
    lmsg_buffer_free(&spelt);
}

/* Draws what is no printable ASCII, and returns its length. */
static size_t put_other(pen *self, lmsg_slice text) {
    uint32_t character = 0;
    const size_t decoded = lmsg_utf8_decode(text, &character);
    const lmsg_slice bytes = lmsg_slice_first(text, LMSG_MAX(decoded, 1));
    if (character == '\n' && self->wraps) {
        pen_new_line(self);
    } else if (character == '\t') {
        for (int32_t left = TAB_WIDTH - ((self->x - self->margin) & (TAB_WIDTH - 1)); left--;) {
            put(self, ' ', 1);
        }
    } else if (safe_length(bytes) < bytes.length) {
        spell_out(self, bytes);
    } else {
        const int32_t width = character_width(character);
        put(self, width < 0 ? LMSG_REPLACEMENT : character, width < 0 ? 1 : width);
    }
    return bytes.length;
}

bool pen_should_break(const pen *self, size_t length) {
    const size_t line = (size_t)LMSG_MAX(0, pen_right(self) - self->margin);
    return self->wraps && length < line * 2 / 3 && self->x + 1 + (int32_t)length > pen_right(self);
}

static bool breaks_before(const pen *self, lmsg_slice rest) {
    rest = lmsg_slice_first(rest, (size_t)self->clip.width);
    lmsg_slice word = lmsg_slice_split(&rest, ' ');
    return pen_should_break(self, lmsg_slice_split(&word, '\n').length);
}

static bool is_done(const pen *self) {
    return self->wraps ? self->y >= self->clip.y + self->clip.height : self->x > pen_right(self);
}

void pen_write(pen *self, ink colour, lmsg_slice text) {
    self->style.ink = (uint8_t)colour;
    for (size_t at = 0; at < text.length && !is_done(self);) {
        const char byte = text.data[at];
        if (byte < ' ' || byte > '~') {
            at += put_other(self, lmsg_slice_after(text, at));
            continue;
        }
        at++;
        if (byte == ' ' && self->wraps && breaks_before(self, lmsg_slice_after(text, at))) {
            pen_new_line(self);
        } else {
            put(self, (uint8_t)byte, 1);
        }
    }
}

void pen_text(pen *self, ink colour, const char *text) {
    pen_write(self, colour, lmsg_slice_of(text));
}

void pen_bold(pen *self, ink colour, lmsg_slice text) {
    const bool bold = self->style.bold;
    self->style.bold = true;
    pen_write(self, colour, text);
    self->style.bold = bold;
}

void pen_printf(pen *self, ink colour, const char *format, ...) {
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    pen_text(self, colour, text);
}

void pen_glyph(pen *self, ink colour, glyph which, int32_t count) {
    self->style.ink = (uint8_t)colour;
    for (; count > 0; count--) {
        put(self, theme_glyph(which, self->canvas->ascii), 1);
    }
}

void pen_pad(pen *self, int32_t x) {
    for (; self->x < x; self->x++) {
        cell *target = cell_at(self, self->x);
        if (target) {
            overwrite(target, blank((style){.paper = self->style.paper}));
        }
    }
}

void pen_column(pen *self, ink colour, lmsg_slice text, int32_t width) {
    const int32_t end = self->x + width;
    pen inside = *self;
    inside.wraps = false;
    inside.clip.width = LMSG_MIN(pen_right(self), end) - self->clip.x;
    pen_write(&inside, colour, text);
    if (inside.x > end && width > 0) {
        inside.x = end - 1;
        pen_glyph(&inside, INK_FAINT, GLYPH_MORE, 1);
    }
    pen_pad(&inside, end);
    self->x = end;
}

void pen_fill(pen *self, paper background) {
    self->style.paper = (uint8_t)background;
    pen filler = *self;
    for (filler.y = self->clip.y; filler.y < self->clip.y + self->clip.height; filler.y++) {
        filler.x = self->clip.x;
        pen_pad(&filler, pen_right(self));
    }
}

pen pen_take_right(pen *self, int32_t width) {
    pen taken = *self;
    taken.wraps = false;
    taken.x = taken.clip.x = pen_right(self) - width;
    taken.clip.width = taken.x >= LMSG_MAX(self->x, self->clip.x) ? width : 0;
    self->clip.width -= taken.clip.width;
    return taken;
}

int32_t text_width(lmsg_slice text, int32_t limit) {
    pen measure = {.clip = {0, 0, limit, 1}, .measures = true};
    pen_write(&measure, INK_PLAIN, text);
    return LMSG_MIN(measure.x, limit);
}
