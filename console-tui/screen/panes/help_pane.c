/* The list of keys, from the table, in as many columns as fit. */
#include "screen/actions.h"
#include "screen/panes/panes.h"
#include "screen/state.h"

enum {
    KEYS_WIDTH = 18,
    COLUMN_WIDTH = 58,
    FUNCTION_KEYS = 12,
};

/* Hands out lines down one column after another. With no area it only counts them. */
typedef struct sheet {
    console *console;
    rect area;
    int32_t column_height;
    int32_t line;
} sheet;

static pen next_line(sheet *self) {
    rect column = self->area;
    rect_take_left(&column, self->line / self->column_height * COLUMN_WIDTH);
    column.width = LMSG_MIN(column.width, COLUMN_WIDTH);
    const int32_t row = self->line++ % self->column_height;
    pen to =
        pen_at(&self->console->canvas, column, row - (int32_t)self->console->help_cursor.index);
    to.x++;
    return to;
}

static void write_heading(sheet *self, const char *title) {
    while (self->line % self->column_height != 0 &&
           self->line % self->column_height >= self->column_height - 2) {
        self->line++;
    }
    self->line += self->line % self->column_height != 0;
    pen to = next_line(self);
    pen_bold(&to, INK_PLAIN, lmsg_slice_of(title));
}

static void write_entry(sheet *self, const char *keys, lmsg_slice help) {
    pen to = next_line(self);
    to.x += 2;
    pen_column(&to, INK_ACCENT, lmsg_slice_of(keys), KEYS_WIDTH);
    pen_column(&to, INK_PLAIN, help, pen_right(&to) - to.x - 1);
}

static void write_bindings(sheet *self) {
    bool any = false;
    for (int32_t number = 1; number <= FUNCTION_KEYS; number++) {
        const lmsg_slice bound = prompt_binding(self->console, number);
        if (bound.length > 0) {
            char name[16];
            snprintf(name, sizeof name, "F%d", number);
            if (!any) {
                write_heading(self, "Your function keys");
            }
            write_entry(self, name, bound);
            any = true;
        }
    }
}

static void write_all(sheet *self) {
    write_bindings(self);
    for (size_t i = 0; i < key_binding_count; i++) {
        if (i == 0 || key_bindings[i].context != key_bindings[i - 1].context) {
            write_heading(self, keys_context_title(key_bindings[i].context));
        }
        write_entry(self, key_bindings[i].keys, lmsg_slice_of(key_bindings[i].help));
    }
}

void help_move(console *self, int32_t argument) {
    list_move(&self->help_cursor, (movement)argument, self->help_cursor.top + 1);
}

/* The cursor's index is how far the list is scrolled, and its top how far it can be. */
void help_draw(console *self, rect area) {
    title_draw(self, &area, LMSG_SLICE("keys"), true);
    sheet counted = {.console = self, .column_height = INT32_MAX};
    write_all(&counted);
    const int32_t columns = LMSG_MAX(1, area.width / COLUMN_WIDTH);
    sheet drawn = {self, area, (counted.line + columns - 1) / columns + 2 * (columns > 1), 0};
    list_cursor *cursor = &self->help_cursor;
    cursor->height = area.height;
    cursor->top = (size_t)LMSG_MAX(0, drawn.column_height - area.height);
    cursor->index = LMSG_MIN(cursor->index, cursor->top);
    write_all(&drawn);
}
