/* `msgcon tail`: the history, then live lines until the game ends. */
#include "commands/commands.h"
#include "commands/output.h"
#include "commands/process.h"
#include "commands/session.h"

#include <errno.h>
#include <inttypes.h>

enum {
    OUTPUT_CHECK_MS = 100
};

typedef struct tail {
    session session;
    printer *printer;
    filter *filter; /* null if every record passes */
    bool stored_only;
    bool was_stopped;
} tail;

static void end_if_done(tail *self, const client *link) {
    const uint64_t stored_end = client_current_game(link)->greeted_seq;
    if (!printer_flush(self->printer) ||
        (self->stored_only && stored_end > 0 && client_next_seq(link) >= stored_end)) {
        session_end(&self->session, STATUS_DONE);
    }
}

static void on_lines(client *link, lmsg_slice lines) {
    tail *self = client_user(link);
    if (!self->filter && self->session.given->raw) {
        printer_records(self->printer, lines);
    } else {
        printer_block(self->printer, self->filter, lines);
    }
    end_if_done(self, link);
}

static void on_gap(client *link, client_gap gap) {
    tail *self = client_user(link);
    printer_gap(self->printer, gap.from, gap.from + gap.count - 1, gap.aged_out);
    end_if_done(self, link);
}

/* A quiet game gives no write by which to learn that `head` has left. */
static void check_output(uv_timer_t *timer) {
    tail *self = timer->data;
    if (process_output_is_closed() || (self->stored_only && self->was_stopped)) {
        session_end(&self->session, STATUS_DONE);
    }
}

static void on_state(client *link, client_state state, const char *message) {
    tail *self = client_user(link);
    if (state != CLIENT_RUNNING || self->was_stopped) {
        printer_notice(self->printer, "%s", message);
    }
    self->was_stopped = state == CLIENT_STOPPED;
    if (client_state_is_over(state)) {
        const bool is_dumped = self->stored_only && state == CLIENT_CRASHED;
        session_end(&self->session, is_dumped ? STATUS_DONE : status_of_state(state));
        return;
    }
    if (self->filter) {
        filter_set_game(self->filter, lmsg_slice_of(client_current_game(link)->name));
    }
    uv_timer_start(&self->session.timer, check_output, OUTPUT_CHECK_MS, OUTPUT_CHECK_MS);
    end_if_done(self, link);
}

static int conclude(const arguments *given, print_totals totals, int status) {
    if (totals.error) {
        return output_status_of(totals.error);
    }
    if (given->count && status == STATUS_DONE) {
        lmsg_buffer count = {};
        lmsg_buffer_printf(&count, "%" PRIu64 "\n", totals.matched);
        output_take(&count);
    }
    return status == STATUS_DONE && totals.lost > 0 ? STATUS_LOST_LINES : status;
}

static int follow(const arguments *given, bool stored_only) {
    tail self = {.stored_only = stored_only};
    if (given->word_count > 0 || given->level > 0) {
        self.filter = session_parse_words(given);
        if (!self.filter) {
            return STATUS_USAGE;
        }
        filter_set_level(self.filter, given->level);
    }
    int status = STATUS_FAILED;
    self.printer = printer_create(session_style(given));
    if (self.printer) {
        status = session_run(&self.session, given,
                             (client_settings){.records = CLIENT_ALL_RECORDS,
                                               .on_state = on_state,
                                               .on_lines = on_lines,
                                               .on_gap = on_gap,
                                               .user = &self});
        status = conclude(given, printer_totals(self.printer), status);
        printer_destroy(self.printer);
    }
    filter_destroy(self.filter);
    return status;
}

int command_tail(const arguments *given) {
    return follow(given, false);
}

int tail_stored(const arguments *given) {
    return follow(given, true);
}
