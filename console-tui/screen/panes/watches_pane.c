/* The watches: a sparkline for each, and a chart of one. Their figures are those of what is drawn.
 */
#include "screen/actions.h"
#include "screen/games/games.h"
#include "screen/panes/panes.h"
#include "screen/state.h"

#include <math.h>

enum {
    NAME_WIDTH = 28,
    NUMBER_WIDTH = 8,
    FIGURES_WIDTH = 3 * (NUMBER_WIDTH + 4) + 2,
    AXIS_WIDTH = 11,
    EIGHTHS = 8,
};

void watches_toggle(console *self, lmsg_slice name) {
    const source *current = games_current(self);
    if (!current || !current->origin) {
        console_say(self, LEVEL_WARN, "there is no game to watch");
        return;
    }
    const bool removes = watches_find(&self->watches, current->origin, name) < self->watches.count;
    for (size_t i = 0; i < self->source_count; i++) {
        source *each = self->sources[i];
        const size_t index = watches_find(&self->watches, each->origin, name);
        if (!each->origin || !games_is_target(self, each) ||
            removes != (index < self->watches.count)) {
            continue;
        }
        if (removes) {
            watches_remove(&self->watches, index);
        } else if (watches_add(&self->watches, &self->store, each->origin, name)) {
            self->watch_cursor.index = index;
            games_poll_variables(each);
        } else {
            console_say(self, LEVEL_WARN, "there is room for %d watches; W, then d, removes one",
                        WATCH_LIMIT);
        }
    }
    self->has_unsaved_state = true;
}

void watch_move(console *self, int32_t argument) {
    list_move(&self->watch_cursor, (movement)argument, self->watches.count);
}

void watch_click(console *self, int32_t argument) {
    const bool again = self->focus == CONTEXT_CHART && self->watch_cursor.index == (size_t)argument;
    self->watch_cursor.index = (size_t)argument;
    self->focus = again ? CONTEXT_LOG : CONTEXT_CHART;
}

void watch_remove(console *self, [[maybe_unused]] int32_t argument) {
    if (self->watch_cursor.index < self->watches.count) {
        watches_remove(&self->watches, self->watch_cursor.index);
        self->has_unsaved_state = true;
    }
}

/* A value's height in eighths of a cell, from 1 up to all that `rows` have. Halves cannot overflow.
 */
static int32_t height_of(double value, const series_point *range, int32_t rows) {
    const double span = range->max / 2 - range->min / 2;
    const double share = span > 0 ? (value / 2 - range->min / 2) / span : 0.45;
    return 1 + (int32_t)lround(share * (rows * EIGHTHS - 1));
}

static void draw_figures(pen *to, const series_point *range) {
    const char *const labels[] = {"min ", "mean ", "max "};
    const double figures[] = {range->min, range->mean, range->max};
    for (size_t i = 0; i < LMSG_COUNT_OF(labels); i++) {
        pen_text(to, INK_FAINT, labels[i]);
        pen_printf(to, INK_PLAIN, "%-*s ", NUMBER_WIDTH - 1, number_in_brief(figures[i]).text);
    }
}

static lmsg_slice full_name(console *self, const watch *each) {
    lmsg_buffer_clear(&self->scratch);
    if (self->source_count > 1) {
        lmsg_buffer_printf(&self->scratch, "%s ", each->origin->label);
    }
    lmsg_buffer_append_slice(&self->scratch, each->name);
    return lmsg_buffer_slice(&self->scratch);
}

static void draw_sparkline(pen *to, const watch *each, ink colour) {
    if (series_count(&each->series) == 0) {
        pen_text(to, INK_FAINT, "  no number has come under this name yet");
        return;
    }
    to->style.bold = true;
    pen_printf(to, INK_PLAIN, " %*s ", NUMBER_WIDTH, number_in_brief(each->series.latest).text);
    to->style.bold = false;
    pen figures = pen_take_right(to, FIGURES_WIDTH);
    const size_t width = (size_t)LMSG_MAX(1, pen_right(to) - to->x - 1);
    const size_t points = LMSG_MIN(width, series_count(&each->series));
    const series_point range = series_summary(&each->series, points);
    for (size_t age = points; age-- > 0;) {
        const int32_t height = height_of(series_point_at(&each->series, age)->max, &range, 1);
        pen_glyph(to, colour, (glyph)(GLYPH_BLOCK + height - 1), 1);
    }
    draw_figures(&figures, &range);
}

void watches_draw(console *self, rect area) {
    const watch_list *watches = &self->watches;
    pen title = title_draw(self, &area, LMSG_SLICE("watches"), false);
    if (watches->count > (size_t)area.height) {
        pen_printf(&title, INK_FAINT, "%d of %zu; W shows the rest ", area.height, watches->count);
    }
    list_fit(&self->watch_cursor, watches->count, area.height);
    int32_t width = 0;
    for (size_t i = 0; i < watches->count; i++) {
        width = LMSG_MAX(width, text_width(full_name(self, watches->items[i]), NAME_WIDTH));
    }
    for (int32_t row = 0; row < area.height; row++) {
        const size_t index = self->watch_cursor.top + (size_t)row;
        pen to = pen_at(&self->canvas, area, row);
        if (self->focus == CONTEXT_CHART && index == self->watch_cursor.index) {
            pen_fill(&to, PAPER_SELECTED);
        }
        hotspot_add(self, to.clip, watch_click, (int32_t)index);
        to.x++;
        pen_column(&to, INK_PLAIN, full_name(self, watches->items[index]), width);
        draw_sparkline(&to, watches->items[index], theme_hue(index));
    }
}

static void draw_value_axis(console *self, rect area, const series_point *range) {
    for (int32_t row = 0; row < area.height; row++) {
        const bool is_flat = range->min == range->max;
        const int32_t last = area.height - 1;
        const bool labelled =
            is_flat ? row == last - (height_of(range->min, range, area.height) - 1) / EIGHTHS
                    : row == last || (row % 4 == 0 && row + 1 < last);
        const double share = last > 0 ? (double)row / last : 0;
        const double value = range->max * (1 - share) + range->min * share;
        pen to = pen_at(&self->canvas, area, row);
        pen_printf(&to, INK_FAINT, "%*s ", AXIS_WIDTH - 2,
                   labelled ? number_in_brief(value).text : "");
        pen_glyph(&to, INK_FAINT, labelled ? GLYPH_TICK : GLYPH_DIVIDER, 1);
    }
}

/* A bar up to the point's mean, and a thin line from there to its peak. */
static void draw_point(console *self, rect column, const series_point *point,
                       const series_point *range, ink colour) {
    const int32_t mean = height_of(point->mean, range, column.height);
    const int32_t peak = height_of(point->max, range, column.height);
    for (int32_t row = 0; row < column.height; row++) {
        const int32_t floor = (column.height - 1 - row) * EIGHTHS;
        pen to = pen_at(&self->canvas, column, row);
        if (mean > floor) {
            pen_glyph(&to, colour, (glyph)(GLYPH_BLOCK + LMSG_MIN(mean - floor, EIGHTHS) - 1), 1);
        } else if (peak > floor + EIGHTHS / 2) {
            pen_glyph(&to, INK_FAINT, GLYPH_PEAK, 1);
        }
    }
}

void chart_draw(console *self, rect area) {
    if (self->watches.count == 0) {
        placard_draw(self, area,
                     "Nothing is watched\n\nw adds a plot, a variable or a message's field");
        return;
    }
    self->watch_cursor.index = LMSG_MIN(self->watch_cursor.index, self->watches.count - 1);
    const watch *shown = self->watches.items[self->watch_cursor.index];
    pen title = title_draw(self, &area, full_name(self, shown), true);
    const rect footer = rect_take_bottom(&area, 1);
    const rect axis = rect_take_left(&area, AXIS_WIDTH);
    const size_t points =
        LMSG_MIN((size_t)LMSG_MAX(0, area.width - 1), series_count(&shown->series));
    if (points == 0 || area.height == 0) {
        return;
    }
    const series_point range = series_summary(&shown->series, points);
    pen_text(&title, INK_FAINT, " ");
    draw_figures(&title, &range);
    draw_value_axis(self, axis, &range);
    for (size_t age = points; age-- > 0;) {
        draw_point(self, rect_take_left(&area, 1), series_point_at(&shown->series, age), &range,
                   theme_hue(self->watch_cursor.index));
    }
    pen to = pen_at(&self->canvas, footer, 0);
    to.x += AXIS_WIDTH;
    pen_printf(&to, INK_FAINT, "%s samples over %.1f s; bars are means, lines are peaks",
               count_in_full(range.count).text,
               (double)(series_point_at(&shown->series, 0)->unix_us - range.unix_us) / 1e6);
}
