/* `msgcon exec`: runs one command, and perhaps waits for a record that it causes. */
#include "commands/commands.h"
#include "commands/output.h"
#include "commands/session.h"
#include "commands/window.h"

#include <inttypes.h>

typedef struct exec {
    session session;
    filter *until;
    window window;
    bool has_begun;
    bool was_sent;
} exec;

static void end_if_matched(exec *self) {
    lmsg_record record;
    if (!self->session.client || self->window.items[0].met_by == 0 ||
        !lmsg_record_parse(lmsg_buffer_slice(&self->window.items[0].record), &record)) {
        return;
    }
    printer *out = printer_create(session_style(self->session.given));
    if (!out) {
        session_fail(&self->session, STATUS_FAILED, "out of memory");
        return;
    }
    printer_record(out, &record);
    printer_flush(out);
    session_end(&self->session, output_status_of(printer_totals(out).error));
    printer_destroy(out);
}

static void on_lines(client *link, lmsg_slice lines) {
    exec *self = client_user(link);
    while (lines.length > 0) {
        lmsg_record record;
        if (lmsg_record_take(&lines, &record)) {
            window_offer(&self->window, &record);
        }
    }
    end_if_matched(self);
}

static void on_gap(client *link, client_gap gap) {
    exec *self = client_user(link);
    session_fail(&self->session, STATUS_LOST_LINES,
                 "%" PRIu64 " lines were lost, and the first match may be among them", gap.count);
}

static void on_no_match(uv_timer_t *timer) {
    exec *self = timer->data;
    const arguments *given = self->session.given;
    session_fail(&self->session, STATUS_TIMED_OUT,
                 "timed out after %g s; the command ran, but no record matched `%s`",
                 (double)given->timeout_ms / 1000, given->until);
}

static void on_progress(void *user, lmsg_slice text) {
    const exec *self = user;
    if (self->session.given->json) {
        status_note("%.*s", LMSG_SLICE_ARGUMENTS(lmsg_slice_trim(text)));
    } else {
        output_write(text);
    }
}

static void print_reply(const arguments *given, const client_reply *reply) {
    if (!given->json) {
        output_write(reply->output);
    } else if (reply->result) {
        lmsg_buffer line = {};
        lmsg_json_write_value(&line, *reply->result);
        lmsg_buffer_append_char(&line, '\n');
        output_take(&line);
    }
}

static void fail_with(exec *self, const client_reply *reply) {
    const char *late = arguments_find_late_option(self->session.given);
    session_fail(&self->session, status_of_outcome(reply->outcome), "%s", reply->message);
    if (late) {
        status_note("%s went to the game; msgcon's own options go before the command", late);
    }
}

static void on_reply(void *user, const client_reply *reply) {
    exec *self = user;
    print_reply(self->session.given, reply);
    if (reply->outcome != CLIENT_DONE) {
        fail_with(self, reply);
    } else if (self->until) {
        session_start_timer(&self->session, on_no_match);
        window_open(&self->window, reply->seq);
        end_if_matched(self);
    } else {
        session_end(&self->session, STATUS_DONE);
    }
}

static void send_command(exec *self) {
    const arguments *given = self->session.given;
    client_request request = {.on_output = on_progress, .on_reply = on_reply, .user = self};
    if (given->word_count == 1) {
        request.line = lmsg_slice_of(given->words[0]);
    } else {
        request.argv = (const char *const *)given->words;
        request.argv_count = given->word_count;
    }
    self->was_sent = true;
    session_send(&self->session, request);
}

static void on_description(void *user, const client_reply *reply) {
    exec *self = user;
    if (reply->outcome != CLIENT_DONE) {
        session_fail(&self->session, status_of_outcome(reply->outcome),
                     "%s; the command was not run", reply->message);
    } else if (session_check_filter(&self->session, "", self->until,
                                    lmsg_slice_of(self->session.given->until), reply)) {
        send_command(self);
    }
}

static void on_end(exec *self, client_state state, const char *message) {
    if (self->window.is_open) {
        session_fail(&self->session, state == CLIENT_EXITED ? STATUS_FAILED : STATUS_NO_GAME,
                     "%s before a record matched `%s`", message, self->session.given->until);
    } else if (state == CLIENT_TIMED_OUT) {
        session_fail(&self->session, STATUS_TIMED_OUT, "%s; the command was not run", message);
    } else {
        const int status = state == CLIENT_EXITED ? STATUS_NO_GAME : status_of_state(state);
        session_fail(&self->session, status, "%s%s", message,
                     self->was_sent ? " before it replied" : "");
    }
}

static void on_state(client *link, client_state state, const char *message) {
    exec *self = client_user(link);
    if (client_state_is_over(state)) {
        on_end(self, state, message);
    } else if (!self->has_begun && self->until) {
        session_send(
            &self->session,
            (client_request){.method = "describe", .on_reply = on_description, .user = self});
    } else if (!self->has_begun) {
        send_command(self);
    }
    self->has_begun = true;
}

int command_exec(const arguments *given) {
    exec self = {};
    client_settings settings = {.on_state = on_state, .user = &self};
    if (given->until) {
        self.until = session_parse_filter(lmsg_slice_of(given->until));
        if (!self.until || !window_add(&self.window, self.until)) {
            filter_destroy(self.until);
            return STATUS_USAGE;
        }
        settings.records = CLIENT_NEW_RECORDS;
        settings.on_lines = on_lines;
        settings.on_gap = on_gap;
    }
    const int status = session_run(&self.session, given, settings);
    window_free(&self.window);
    filter_destroy(self.until);
    return status;
}
