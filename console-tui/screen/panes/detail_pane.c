/* All of the selected record's columns and fields. */
#include "screen/panes/panes.h"
#include "screen/state.h"
#include "text/escape.h"

#include <inttypes.h>

enum {
    LABEL_WIDTH = 8,
    FIELD_WIDTH = 24,
    COLUMN_WIDTH = 38,
};

static lmsg_slice unescaped(console *self, lmsg_slice text) {
    lmsg_buffer_clear(&self->scratch);
    lmsg_unescape(&self->scratch, text);
    return lmsg_buffer_slice(&self->scratch);
}

/* Columns flow left to right in a grid. */
static void draw_column(console *self, pen *to, const char *label, ink colour, lmsg_slice value) {
    const int32_t start = to->clip.x + 2;
    if (to->x > start) {
        to->x = start + ((to->x - start) / COLUMN_WIDTH + 1) * COLUMN_WIDTH;
    }
    if (to->x > start && to->x + COLUMN_WIDTH > pen_right(to)) {
        pen_new_line(to);
    }
    pen_column(to, INK_FAINT, lmsg_slice_of(label), LABEL_WIDTH);
    pen_write(to, colour, unescaped(self, value));
}

static void draw_number(console *self, pen *to, const char *label, uint64_t number) {
    char text[24];
    snprintf(text, sizeof text, "%" PRIu64, number);
    draw_column(self, to, label, INK_PLAIN, lmsg_slice_of(text));
}

static void draw_columns(console *self, pen *to, const kind *of, const lmsg_record *record) {
    draw_column(self, to, "time", INK_PLAIN, record->time);
    draw_column(self, to, "game", INK_PLAIN, lmsg_slice_of(of->origin->label));
    draw_column(self, to, "level", theme_level_ink(record->level),
                lmsg_slice_of(lmsg_level_name(record->level)));
    draw_number(self, to, "seq", record->seq);
    draw_column(self, to, "channel", channel_ink(of), record->channel);
    draw_number(self, to, "frame", record->frame);
    draw_column(self, to, "source", INK_PLAIN, record->source);
    draw_column(self, to, "thread", INK_PLAIN, record->thread);
    pen_new_line(to);
}

static void draw_fields(console *self, pen *to, lmsg_slice body) {
    lmsg_record_field field;
    int32_t width = LABEL_WIDTH - 2;
    for (lmsg_slice rest = body; lmsg_record_take_field(&rest, &field);) {
        width = LMSG_MAX(width, text_width(field.name, FIELD_WIDTH));
    }
    const int32_t margin = to->margin;
    while (lmsg_record_take_field(&body, &field)) {
        pen_column(to, INK_ACCENT, field.name, width + 2);
        to->margin = LMSG_MIN(to->x, pen_right(to) - 1);
        pen_write(to, value_ink(field.value, field.quoted), unescaped(self, field.value));
        to->margin = margin;
        pen_new_line(to);
    }
    pen_write(to, INK_WARN, body);
}

/* Returns how far the record runs past the bottom: negative if it leaves rows empty. */
static int32_t draw_scrolled(console *self, rect area, const kind *of, const lmsg_record *record,
                             bool measures) {
    pen to = pen_at(&self->canvas, area, -self->log.detail_top);
    to.clip = area;
    to.wraps = true;
    to.measures = measures;
    to.x = to.margin = area.x + 2;
    draw_columns(self, &to, of, record);
    if (lmsg_record_is_log(record)) {
        pen_column(&to, INK_ACCENT, LMSG_SLICE("text"), LABEL_WIDTH);
        to.margin = LMSG_MIN(to.x, pen_right(&to) - 1);
        record_text_draw(self, &to, of, record);
    } else {
        draw_fields(self, &to, record->body);
    }
    return to.y + (to.x > area.x + 2) - (area.y + area.height);
}

void detail_draw(console *self, rect area) {
    const placed_row *current = viewport_current(&self->log.viewport);
    lmsg_record record;
    const kind *of = current ? store_read(&self->store, current->row.last, &record) : nullptr;
    pen title = title_draw(self, &area, of ? record.type : LMSG_SLICE("details"), true);
    if (!of) {
        return;
    }
    if (current->row.count > 1) {
        pen_printf(&title, INK_FAINT, "the last of %s repeats ",
                   count_in_full(current->row.count).text);
    }
    int32_t *top = &self->log.detail_top;
    const int32_t beyond = draw_scrolled(self, area, of, &record, true);
    *top = LMSG_MAX(0, *top + LMSG_MIN(0, beyond));
    if (draw_scrolled(self, area, of, &record, false) > 0 || *top > 0) {
        pen more = pen_take_right(&title, sizeof " J K scroll -" - 1);
        pen_text(&more, INK_FAINT, " J K scroll ");
    }
}
