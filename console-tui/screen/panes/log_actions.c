/* What keys do to the log: moving, the level, the filter, searching and how it is shown. */
#include "screen/actions.h"
#include "screen/panes/panes.h"
#include "screen/state.h"
#include "text/escape.h"

#include <inttypes.h>

enum {
    SIDEWAYS_STEP = 16
};

void log_move(console *self, int32_t argument) {
    viewport *port = &self->log.viewport;
    const movement how = (movement)argument;
    log_lay_out(self);
    seek_stop(&self->log.seek);
    self->log.detail_top = 0;
    const int32_t distance = movement_distance(how, port->height);
    if (how == MOVE_LEFT || how == MOVE_RIGHT) {
        const int32_t wanted = self->log.sideways + (how == MOVE_LEFT ? -1 : 1) * SIDEWAYS_STEP;
        self->log.sideways = LMSG_MAX(0, LMSG_MIN(wanted, LMSG_LINE_LIMIT));
    } else if (how == MOVE_TOP) {
        viewport_select(port, self->store.first_line);
        port->selected_y = 0;
    } else if (how == MOVE_BOTTOM) {
        viewport_follow(port);
    } else if (how == MOVE_UP || how == MOVE_DOWN) {
        viewport_step(port, distance, console_deadline());
    } else {
        viewport_scroll(port, distance, console_deadline());
    }
}

void log_follow(console *self, [[maybe_unused]] int32_t argument) {
    log_move(self, self->log.viewport.following ? MOVE_UP : MOVE_BOTTOM);
}

void log_click(console *self, int32_t argument) {
    viewport *port = &self->log.viewport;
    self->focus = CONTEXT_LOG;
    self->log.detail_top = 0;
    for (size_t i = 0; i < port->count; i++) {
        if (port->rows[i].y == argument) {
            self->log.shows_detail |= i == port->current && !port->following;
            viewport_select(port, port->rows[i].row.last);
        }
    }
}

void set_level(console *self, int32_t argument) {
    self->view.level = (uint8_t)LMSG_MAX(0, LMSG_MIN(argument, LEVEL_FATAL));
    self->view_is_users = self->has_unsaved_state = true;
    view_changed(&self->view);
}

void change_level(console *self, int32_t argument) {
    set_level(self, self->view.level + argument);
}

bool log_set_filter(console *self, lmsg_slice text, filter_error *error) {
    const bool blank = lmsg_slice_trim(text).length == 0;
    filter *parsed = blank ? nullptr : filter_parse(text, error);
    if (!blank && !parsed) {
        return false;
    }
    view_set_filter(&self->view, parsed);
    self->log.filter_is_recalled = false;
    lmsg_buffer_clear(&self->log.filter_text);
    lmsg_buffer_append_slice(&self->log.filter_text, lmsg_slice_trim(text));
    return true;
}

/* A search is one term of the filter language: a pattern, or else a quoted text. */
static filter *parse_search(lmsg_slice text, filter_error *error) {
    if (text.length > 2 && text.data[0] == '/' && text.data[text.length - 1] == '/') {
        return filter_parse(text, error);
    }
    lmsg_buffer quoted = {};
    lmsg_escape_quoted(&quoted, text);
    filter *parsed = filter_parse(lmsg_buffer_slice(&quoted), error);
    lmsg_buffer_free(&quoted);
    return parsed;
}

bool log_set_search(console *self, lmsg_slice text, filter_error *error) {
    filter *parsed = text.length > 0 ? parse_search(text, error) : nullptr;
    if (text.length > 0 && !parsed) {
        return false;
    }
    seek_stop(&self->log.seek);
    filter_destroy(self->log.search);
    self->log.search = parsed;
    lmsg_buffer_clear(&self->log.search_text);
    lmsg_buffer_append_slice(&self->log.search_text, text);
    return true;
}

void log_back_out(console *self, [[maybe_unused]] int32_t argument) {
    filter_error error;
    if (self->log.shows_detail) {
        self->log.shows_detail = false;
    } else if (self->log.search || self->log.seek.active) {
        log_set_search(self, LMSG_SLICE(""), &error);
    } else if (self->log.filter_text.length > 0) {
        log_set_filter(self, LMSG_SLICE(""), &error);
        self->view_is_users = self->has_unsaved_state = true;
    }
}

bool log_continue_seek(console *self) {
    seek *looking = &self->log.seek;
    if (!looking->active) {
        return false;
    }
    const view_result result = seek_continue(looking, &self->view, console_deadline());
    if (result == VIEW_FOUND) {
        log_lay_out(self);
        viewport_select(&self->log.viewport, looking->line);
        self->log.detail_top = 0;
        if (looking->wrapped) {
            console_say(self, LEVEL_INFO, "went on from the %s",
                        looking->way == FORWARD ? "top" : "bottom");
        }
    } else if (result == VIEW_NONE) {
        console_say(self, LEVEL_WARN, "%s", self->log.seek_failure);
    }
    return result == VIEW_PENDING;
}

static void start_seek(console *self, filter *wanted, uint64_t from, direction way, bool wraps,
                       const char *failure) {
    if (wanted) {
        seek_start(&self->log.seek, wanted, from, way, wraps);
        self->log.seek_failure = failure;
        log_continue_seek(self);
        console_wake(self);
    }
}

/* The first line to try. While following, the last row has not been visited, so it counts too. */
static uint64_t line_beyond(console *self, direction way, bool counts_current) {
    const placed_row *current = log_lay_out(self);
    if (!current || self->log.viewport.following) {
        return self->store.end_line - (way == BACKWARD);
    }
    if (counts_current) {
        return current->row.first;
    }
    return way == FORWARD ? current->row.last + 1 : current->row.first - 1;
}

static void search(console *self, direction way, bool counts_current) {
    filter_error error;
    start_seek(self, parse_search(lmsg_buffer_slice(&self->log.search_text), &error),
               line_beyond(self, way, counts_current), way, true, "no shown line has that");
}

void log_find_nearest(console *self) {
    search(self, self->log.viewport.following ? BACKWARD : FORWARD, true);
}

void search_again(console *self, int32_t argument) {
    if (self->log.search) {
        search(self, (direction)argument, false);
    } else {
        console_say(self, LEVEL_INFO, "there is no search to repeat; / starts one");
    }
}

void seek_warning(console *self, int32_t argument) {
    filter_error error;
    start_seek(self, filter_parse(LMSG_SLICE("level>=warn"), &error),
               line_beyond(self, (direction)argument, false), (direction)argument, true,
               "no warning or error is shown");
}

/* Frames count anew in each run, so it looks in the run that is being read. */
void log_go_to_frame(console *self, uint64_t frame) {
    const uint64_t here = line_beyond(self, FORWARD, true);
    uint64_t from = 0;
    for (size_t i = 0; i < self->run_count && self->runs[i].line <= here; i++) {
        from = self->runs[i].line;
    }
    char term[48];
    snprintf(term, sizeof term, "frame>=%" PRIu64, frame);
    filter_error error;
    start_seek(self, filter_parse(lmsg_slice_of(term), &error), from, FORWARD, false,
               "no shown line is from that frame or a later one");
}

void cycle_time(console *self, [[maybe_unused]] int32_t argument) {
    self->log.time = (time_style)((self->log.time + 1) % TIME_STYLE_COUNT);
}

void toggle_frame_column(console *self, [[maybe_unused]] int32_t argument) {
    self->log.shows_frame = !self->log.shows_frame;
}

void toggle_thread_column(console *self, [[maybe_unused]] int32_t argument) {
    self->log.shows_thread = !self->log.shows_thread;
}

void toggle_wrapping(console *self, [[maybe_unused]] int32_t argument) {
    self->log.wraps = !self->log.wraps;
    self->log.sideways = 0;
}

void toggle_folding(console *self, [[maybe_unused]] int32_t argument) {
    self->view.folds = !self->view.folds;
    console_say(self, LEVEL_INFO, "repeated lines are %s",
                self->view.folds ? "folded" : "unfolded");
}

void toggle_detail(console *self, [[maybe_unused]] int32_t argument) {
    self->log.shows_detail = !self->log.shows_detail;
    self->log.detail_top = 0;
    if (self->log.shows_detail && self->log.viewport.following) {
        log_move(self, MOVE_UP);
    }
}

void scroll_detail(console *self, int32_t argument) {
    self->log.detail_top = LMSG_MAX(0, self->log.detail_top + 3 * argument);
}
