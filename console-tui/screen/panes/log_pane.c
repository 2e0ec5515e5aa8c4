/* Draws the log. */
#include "print/clock.h"
#include "screen/actions.h"
#include "screen/games/games.h"
#include "screen/panes/panes.h"
#include "screen/state.h"
#include "text/escape.h"

#include <inttypes.h>

enum {
    TIME_WIDTH = LOCAL_CLOCK_LENGTH,
    LEVEL_WIDTH = 5,
    THREAD_WIDTH = 8,
    NAME_WIDTH = 16,
    TEXT_WIDTH = 24, /* columns make way so that the text has this much */
};

static log_columns choose_columns(const console *self, int32_t width) {
    log_columns chosen = {.thread = self->log.shows_thread ? THREAD_WIDTH : 0};
    const kind_table *kinds = &self->store.kinds;
    for (size_t i = 0; i < kinds->count; i++) {
        const kind *each = kinds->items[i];
        if (each->role == ROLE_RECORD) {
            chosen.channel =
                LMSG_MAX(chosen.channel, (int32_t)LMSG_MIN(each->channel.length, NAME_WIDTH));
        }
    }
    for (const origin *each = kinds->origins; each && kinds->origins->index > 0;
         each = each->earlier) {
        chosen.game = LMSG_MAX(chosen.game, text_width(lmsg_slice_of(each->label), NAME_WIDTH));
    }
    for (size_t i = 0; i < self->source_count && self->log.shows_frame; i++) {
        const int digits = snprintf(nullptr, 0, "%" PRIu64, self->sources[i]->frame);
        chosen.frame = LMSG_MAX(chosen.frame, LMSG_MAX(digits, 5));
    }
    chosen.channel = LMSG_MIN(chosen.channel, width / 7);
    chosen.time = width - chosen.channel - chosen.game >= TIME_WIDTH + LEVEL_WIDTH + TEXT_WIDTH;
    return chosen;
}

static int64_t start_of_run(const console *self, uint64_t line) {
    size_t index = self->run_count;
    while (index > 1 && self->runs[index - 1].line > line) {
        index--;
    }
    return index > 0 ? self->runs[index - 1].unix_us : 0;
}

static void draw_time(console *self, pen *to, uint64_t line, lmsg_slice time, int64_t previous_us) {
    char text[48] = "";
    int64_t unix_us = 0;
    if (self->log.time == TIME_CLOCK || !lmsg_record_time(time, &unix_us)) {
        local_clock_write(&self->log.clock, time, text);
    } else if (self->log.time == TIME_SINCE_START) {
        snprintf(text, sizeof text, "%12.3f", (double)(unix_us - start_of_run(self, line)) / 1e6);
    } else {
        const double delta = previous_us ? (double)(unix_us - previous_us) / 1e6 : 0;
        snprintf(text, sizeof text, "%+12.*f", delta < 1e4 && delta > -1e4 ? 6 : 0, delta);
    }
    pen_column(to, INK_FAINT, lmsg_slice_of(text), TIME_WIDTH);
    to->x++;
}

static void draw_name(console *self, pen *to, ink colour, lmsg_slice escaped, int32_t width) {
    if (width > 0) {
        lmsg_buffer_clear(&self->scratch);
        lmsg_unescape(&self->scratch, lmsg_utf8_first(escaped, LMSG_LABEL_LIMIT));
        pen_column(to, colour, lmsg_buffer_slice(&self->scratch), width);
        to->x++;
    }
}

static void draw_level(pen *to, uint8_t level) {
    char name[LEVEL_WIDTH + 1] = "";
    for (size_t i = 0; lmsg_level_name(level)[i]; i++) {
        name[i] = (char)(lmsg_level_name(level)[i] - 'a' + 'A');
    }
    pen badge = *to;
    badge.style.bold = level >= LEVEL_WARN;
    badge.style.paper = level == LEVEL_FATAL ? PAPER_ALARM : to->style.paper;
    pen_column(&badge, theme_level_ink(level), lmsg_slice_of(name), LEVEL_WIDTH);
    to->x = badge.x + 1;
}

static void draw_columns(console *self, pen *to, const kind *of, const lmsg_record *record) {
    const log_columns *columns = &self->log.columns;
    const lmsg_slice game = lmsg_slice_of(of->origin->label);
    draw_name(self, to, theme_hue(of->origin->index), game, columns->game);
    if (columns->frame > 0) {
        pen_printf(to, INK_FAINT, "%*" PRIu64 " ", columns->frame, record->frame);
    }
    draw_name(self, to, INK_FAINT, record->thread, columns->thread);
    if (of->role == ROLE_RECORD) {
        draw_level(to, record->level);
        draw_name(self, to, channel_ink(of), record->channel, columns->channel);
        to->x += columns->channel > 0;
    } else if (of->role == ROLE_REPLY) {
        pen_text(to, of->level > LEVEL_INFO ? INK_ERROR : INK_FAINT, "<  ");
    } else {
        pen_bold(to, of->role == ROLE_OWN_COMMAND ? INK_ACCENT : INK_FAINT, LMSG_SLICE(">  "));
    }
}

static void draw_notice(console *self, pen *to, const kind *of, const lmsg_record *record) {
    const ink colour = of->level > LEVEL_INFO ? theme_level_ink(of->level) : INK_FAINT;
    pen_glyph(to, colour, GLYPH_RULE, 2);
    to->x++;
    to->margin = to->x;
    const lmsg_slice game = lmsg_slice_of(of->origin->label);
    if (self->log.columns.game > 0 && !text_contains_blind(record->body, game)) {
        pen_write(to, theme_hue(of->origin->index), game);
        pen_text(to, INK_FAINT, ": ");
    }
    record_text_draw(self, to, of, record);
    to->x++;
    pen_glyph(to, colour, GLYPH_RULE, pen_right(to) - to->x - 1);
}

static void draw_body(console *self, pen *to, const kind *of, const lmsg_record *record) {
    if (!to->wraps) {
        rect_take_left(&to->clip, to->x - to->clip.x);
        to->x -= self->log.sideways;
    }
    const bool is_cramped = to->wraps && pen_right(to) - to->x < TEXT_WIDTH / 2;
    to->margin = is_cramped ? to->clip.x : to->x;
    record_text_draw(self, to, of, record);
    if (!to->wraps && to->x > pen_right(to)) {
        to->x = pen_right(to) - 1;
        pen_glyph(to, INK_FAINT, GLYPH_MORE, 1);
    }
}

/* An error or a notice is there to be read to its end. Other replies may be tables. */
static bool row_wraps(const console *self, view_row row) {
    const kind *of = store_kind_of(&self->store, row.last);
    return self->log.wraps || of->role == ROLE_NOTICE ||
           (of->role == ROLE_REPLY && of->level > LEVEL_INFO);
}

/* Returns the record's time, for the next row's delta. */
static int64_t draw_row(console *self, pen *to, view_row row, int64_t previous_us) {
    lmsg_record record;
    const kind *of = store_read(&self->store, row.last, &record);
    if (!of) {
        pen_text(to, INK_ERROR, " (this line cannot be read back from the spool)");
        return previous_us;
    }
    if (row.count > 1) {
        const short_text count = count_in_full(row.count);
        pen badge = pen_take_right(to, (int32_t)strlen(count.text) + 3);
        badge.x++;
        badge.style.bold = true;
        pen_glyph(&badge, INK_ACCENT, GLYPH_TIMES, 1);
        pen_text(&badge, INK_ACCENT, count.text);
    }
    to->x++;
    if (of->role == ROLE_NOTICE) {
        draw_notice(self, to, of, &record);
        return previous_us;
    }
    const bool wraps = to->wraps;
    to->wraps = false;
    if (self->log.columns.time) {
        draw_time(self, to, row.last, record.time, previous_us);
    }
    draw_columns(self, to, of, &record);
    to->wraps = wraps;
    draw_body(self, to, of, &record);
    lmsg_record_time(record.time, &previous_us);
    return previous_us;
}

static int32_t measure_row(void *user, view_row row) {
    console *self = user;
    if (!row_wraps(self, row)) {
        return 1;
    }
    pen to = pen_at(&self->canvas, self->log.area, 0);
    to.clip = self->log.area;
    to.wraps = to.measures = true;
    draw_row(self, &to, row, 0);
    return to.y - self->log.area.y + 1;
}

const placed_row *log_lay_out(console *self) {
    viewport *port = &self->log.viewport;
    const bool is_shown = self->log.area.height > 0;
    port->measure = is_shown ? measure_row : nullptr;
    viewport_lay_out(port, is_shown ? self->log.area.height : port->height, console_deadline());
    return viewport_current(port);
}

const kind *log_current_record(console *self, lmsg_record *record) {
    const placed_row *current = log_lay_out(self);
    return current ? store_read(&self->store, current->row.last, record) : nullptr;
}

static int64_t time_before(console *self, view_row first) {
    view_row above;
    lmsg_record record;
    int64_t unix_us = 0;
    if (self->log.time == TIME_DELTA &&
        view_step(&self->view, first, BACKWARD, console_deadline(), &above) == VIEW_FOUND &&
        store_read(&self->store, above.last, &record) && !note_is(&record, NOTE_NOTICE)) {
        lmsg_record_time(record.time, &unix_us);
    }
    return unix_us;
}

static const char *why_empty(const console *self) {
    const source *first = self->sources[0];
    if (self->log.viewport.pending || !first || first->reader) {
        return "";
    }
    if (self->store.end_line > 0) {
        return self->log.filter_text.length > 0
                   ? "No line is shown"
                   : "No line is shown\n\n0 shows every level, c the channels";
    }
    if (!first->client) {
        return "The file has no lines";
    }
    return first->state == CLIENT_WAITING
               ? "Waiting for a game\n\nStart one that links libmsg, or any other with\n"
                 "msgcon run -- PROGRAM"
               : "No game is attached\n\np picks one";
}

void log_draw(console *self, rect area) {
    const viewport *port = &self->log.viewport;
    self->log.area = area;
    self->log.columns = choose_columns(self, area.width);
    if (!log_lay_out(self)) {
        placard_draw(self, area, why_empty(self));
        return;
    }
    int64_t previous_us = time_before(self, port->rows[0].row);
    for (size_t i = 0; i < port->count; i++) {
        const placed_row *each = &port->rows[i];
        const int32_t top = LMSG_MAX(each->y, 0);
        const int32_t bottom = LMSG_MIN(each->y + each->height, area.height);
        pen to = pen_at(&self->canvas, area, each->y);
        to.clip = (rect){area.x, area.y + top, area.width, bottom - top};
        to.wraps = row_wraps(self, each->row);
        if (i == port->current && !port->following) {
            pen_fill(&to, PAPER_SELECTED);
        }
        hotspot_add(self, to.clip, log_click, each->y);
        previous_us = draw_row(self, &to, each->row, previous_us);
    }
}
