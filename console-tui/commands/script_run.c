/* Running a script's steps against a game.
 *
 * A step's place in the stream is the last record of the steps before it. Verdicts follow from
 * those numbers alone, never from whether a record or a reply happened to arrive first. */
#include "commands/script_run.h"

#include "base/allocate.h"
#include "commands/output.h"
#include "commands/recent.h"
#include "commands/session.h"
#include "commands/window.h"

#include <inttypes.h>

typedef struct prohibition {
    const script_step *step;
    bool in_force;
    uint64_t after_seq;
    uint64_t last_match; /* a record's number, or 0 */
    lmsg_buffer record;
} prohibition;

typedef struct runner {
    session session;
    const script_file *file;
    const char *name;
    bool has_begun;
    bool is_ready;   /* its filters are checked */
    size_t at;       /* the current step */
    bool is_waiting; /* for that step's reply or record */
    uint64_t place;
    uint64_t read_seq; /* the last record that was looked at */

    window window;
    size_t met_count; /* of the window's expectations, those that the script has passed */
    prohibition *prohibitions;
    size_t prohibition_count;
    size_t in_force_count;
    lmsg_buffer value; /* of the variable being asserted */

    lmsg_buffer recent;
    lmsg_slice unremembered; /* lines that were looked at but are not in `recent` yet */
    int status;              /* of the failure below */
    lmsg_buffer failure;
} runner;

static void advance(runner *self);

static const script_step *current_step(const runner *self) {
    return self->at < self->file->count ? &self->file->steps[self->at] : NULL;
}

/* ---- Verdicts ---- */

static void give_verdict(runner *self) {
    if (self->status == STATUS_DONE) {
        session_end(&self->session, STATUS_DONE);
        return;
    }
    recent_add(&self->recent, self->unremembered);
    recent_write(&self->recent, &self->failure);
    session_fail(&self->session, self->status, "%s", lmsg_buffer_text(&self->failure));
}

/* Notes the first failure, which is told once the stream has been read up to the script's place. */
LMSG_PRINTF_LIKE(4, 5)
static void fail(runner *self, const script_step *step, int status, const char *format, ...) {
    if (self->status != STATUS_DONE) {
        return;
    }
    self->status = status;
    lmsg_buffer_append_text(&self->failure, self->name);
    if (step) {
        lmsg_buffer_printf(&self->failure, ":%zu", step->line_number);
    }
    lmsg_buffer_append_text(&self->failure, ": ");
    va_list values;
    va_start(values, format);
    lmsg_buffer_vprintf(&self->failure, format, values);
    va_end(values);
}

static void enforce(runner *self, const prohibition *rule) {
    if (!rule->in_force || rule->last_match <= rule->after_seq || !self->session.client) {
        return;
    }
    /* It came earlier in the stream than a failed command that is still being read through. */
    self->status = STATUS_DONE;
    lmsg_buffer_clear(&self->failure);
    fail(self, rule->step, STATUS_FAILED,
         "a record matched `forbid %.*s`:", LMSG_SLICE_ARGUMENTS(rule->step->text));
    recent_write_line(lmsg_buffer_slice(&rule->record), &self->failure);
    give_verdict(self);
}

static void on_timeout(uv_timer_t *timer) {
    runner *self = timer->data;
    const script_step *step = current_step(self);
    const double seconds = (double)self->session.given->timeout_ms / 1000;
    if (step) {
        fail(self, step, STATUS_FAILED, "no record matched `expect %.*s` within %g s",
             LMSG_SLICE_ARGUMENTS(step->text), seconds);
    } else {
        fail(self, NULL, STATUS_TIMEOUT,
             "timed out after %g s while reading the last command's records", seconds);
    }
    give_verdict(self);
}

static void wait_for_records(runner *self) {
    if (!self->is_waiting) {
        self->is_waiting = true;
        session_start_timer(&self->session, on_timeout);
    }
}

/* ---- Steps ---- */

static void pass_step(runner *self) {
    self->at++;
    self->is_waiting = false;
    uv_timer_stop(&self->session.timer);
}

/* Fills the window with the next group of `expect` lines, which the next command ends. */
static void gather_expectations(runner *self) {
    window_free(&self->window);
    self->met_count = 0;
    for (size_t i = self->at; i < self->file->count; i++) {
        const script_step *step = &self->file->steps[i];
        if ((step->kind == STEP_COMMAND || step->kind == STEP_REFUSE) && self->window.count > 0) {
            break;
        }
        if (step->kind == STEP_EXPECT && !window_add(&self->window, step->filter)) {
            session_fail(&self->session, STATUS_FAILED, "out of memory");
        }
    }
}

/* False if the request failed, and then the script has too. */
static bool take_reply(runner *self, const client_reply *reply) {
    self->place = LMSG_MAX(self->place, reply->end_seq);
    if (reply->outcome == CLIENT_DONE) {
        return true;
    }
    fail(self, current_step(self), status_of_outcome(reply->outcome), "%s", reply->message);
    self->is_waiting = false;
    advance(self);
    return false;
}

static void on_progress(void *user, lmsg_slice text) {
    (void)user;
    output_write(text);
}

/* As take_reply, for a command that must fail. */
static bool take_refusal(runner *self, const client_reply *reply) {
    const script_step *step = current_step(self);
    if (reply->outcome == CLIENT_DONE) {
        fail(self, step, STATUS_FAILED, "`%.*s` was not refused", LMSG_SLICE_ARGUMENTS(step->text));
    } else if (reply->outcome != CLIENT_FAILED && reply->outcome != CLIENT_UNKNOWN_COMMAND) {
        return take_reply(self, reply);
    } else if (!strstr(reply->message, step->refusal)) {
        fail(self, step, STATUS_FAILED, "the error lacks \"%s\": %s", step->refusal,
             reply->message);
    }
    self->place = LMSG_MAX(self->place, reply->end_seq);
    return true;
}

static void on_command_reply(void *user, const client_reply *reply) {
    runner *self = user;
    output_write(reply->output);
    if ((current_step(self)->kind == STEP_REFUSE ? take_refusal : take_reply)(self, reply)) {
        if (!self->window.is_open) {
            window_open(&self->window, reply->seq > 0 ? reply->seq : self->place);
        }
        pass_step(self);
        advance(self);
    }
}

static void send_command(runner *self, const script_step *step) {
    if (self->met_count > 0) {
        gather_expectations(self);
    }
    session_send(&self->session, (client_request){.line = step->text,
                                                  .on_output = on_progress,
                                                  .on_reply = on_command_reply,
                                                  .user = self});
}

static void judge_assertion(runner *self, lmsg_json description) {
    lmsg_json variable = {0};
    size_t position = 0;
    lmsg_json_next(lmsg_json_member(description, "variables"), &position, NULL, &variable);
    lmsg_buffer kind = {0};
    lmsg_json_to_text(lmsg_json_member(variable, "kind"), &kind);
    const script_step *step = current_step(self);
    const assertion_verdict verdict = assertion_judge(&step->assertion, lmsg_buffer_slice(&kind),
                                                      lmsg_buffer_slice(&self->value));
    if (verdict == ASSERTION_FAILS) {
        fail(self, step, STATUS_FAILED, "`assert %.*s` failed: %s is %s",
             LMSG_SLICE_ARGUMENTS(step->text), step->assertion.variable,
             lmsg_buffer_text(&self->value));
    } else if (verdict == ASSERTION_SENSELESS) {
        fail(self, step, STATUS_USAGE, "`assert %.*s` cannot be judged: %s is the %s %s",
             LMSG_SLICE_ARGUMENTS(step->text), step->assertion.variable, lmsg_buffer_text(&kind),
             lmsg_buffer_text(&self->value));
    }
    lmsg_buffer_free(&kind);
}

static void on_variable_description(void *user, const client_reply *reply) {
    runner *self = user;
    if (take_reply(self, reply)) {
        judge_assertion(self, reply->result ? *reply->result : (lmsg_json){0});
        pass_step(self);
        advance(self);
    }
}

/* The value comes from a command, so that it is never stale, and its kind from `describe`. */
static void on_value(void *user, const client_reply *reply) {
    runner *self = user;
    if (take_reply(self, reply)) {
        lmsg_buffer_clear(&self->value);
        lmsg_buffer_append_slice(&self->value,
                                 lmsg_slice_first(reply->output, reply->output.length - 1));
        const char *const names[] = {current_step(self)->assertion.variable};
        session_send(&self->session, (client_request){.method = "describe",
                                                      .argv = names,
                                                      .argv_count = 1,
                                                      .on_reply = on_variable_description,
                                                      .user = self});
    }
}

static void ask_for_value(runner *self, const script_step *step) {
    const char *const words[] = {"get", step->assertion.variable};
    session_send(
        &self->session,
        (client_request){.argv = words, .argv_count = 2, .on_reply = on_value, .user = self});
}

/* False if the step has to wait. */
static bool take_step(runner *self, const script_step *step) {
    if (step->kind == STEP_FORBID) {
        prohibition *rule = &self->prohibitions[self->in_force_count++];
        rule->in_force = true;
        rule->after_seq = self->place;
        enforce(self, rule);
        return true;
    }
    if (step->kind == STEP_EXPECT) {
        const uint64_t met_by = self->window.items[self->met_count].met_by;
        if (met_by == 0) {
            wait_for_records(self);
            return false;
        }
        self->place = LMSG_MAX(self->place, met_by);
        self->met_count++;
        return true;
    }
    if (!self->is_waiting) {
        self->is_waiting = true;
        (step->kind == STEP_ASSERT ? ask_for_value : send_command)(self, step);
    }
    return false;
}

static void advance(runner *self) {
    while (self->session.client && self->is_ready) {
        const script_step *step = current_step(self);
        if (!step || self->status != STATUS_DONE) {
            if (self->read_seq >= self->place) {
                give_verdict(self);
            } else {
                wait_for_records(self);
            }
            return;
        }
        if (!take_step(self, step)) {
            return;
        }
        pass_step(self);
    }
}

/* ---- The stream ---- */

static void look_at(runner *self, const lmsg_record *record) {
    self->read_seq = LMSG_MAX(self->read_seq, record->seq);
    window_offer(&self->window, record);
    for (size_t i = 0; i < self->prohibition_count && !lmsg_record_is_command(record); i++) {
        prohibition *rule = &self->prohibitions[i];
        if (filter_matches(rule->step->filter, record)) {
            rule->last_match = record->seq;
            lmsg_buffer_clear(&rule->record);
            lmsg_buffer_append_slice(&rule->record, record->line);
            enforce(self, rule);
        }
    }
    advance(self);
}

static void on_lines(client *link, lmsg_slice lines) {
    runner *self = client_user(link);
    for (lmsg_slice rest = lines; rest.length > 0 && self->session.client;) {
        lmsg_record record;
        const bool is_record = lmsg_record_take(&rest, &record);
        self->unremembered = lmsg_slice_first(lines, lines.length - rest.length);
        if (is_record) {
            look_at(self, &record);
        }
    }
    self->unremembered = LMSG_SLICE("");
    recent_add(&self->recent, lines);
    self->read_seq = LMSG_MAX(self->read_seq, client_next_seq(link) - 1);
    advance(self);
}

static void on_gap(client *link, client_gap gap) {
    runner *self = client_user(link);
    fail(self, current_step(self), STATUS_LOST_LINES,
         "%" PRIu64 " lines were lost, so the script cannot be judged; try --lossless", gap.count);
    give_verdict(self);
}

static void on_description(void *user, const client_reply *reply) {
    runner *self = user;
    if (reply->outcome != CLIENT_DONE) {
        session_fail(&self->session, status_of_outcome(reply->outcome),
                     "%s; the script was not run", reply->message);
    }
    lmsg_buffer place = {0};
    for (size_t i = 0; i < self->file->count && self->session.client; i++) {
        const script_step *step = &self->file->steps[i];
        if (step->filter) {
            lmsg_buffer_clear(&place);
            lmsg_buffer_printf(&place, "%s:%zu: ", self->name, step->line_number);
            session_check_filter(&self->session, lmsg_buffer_text(&place), step->filter, step->text,
                                 reply);
        }
    }
    lmsg_buffer_free(&place);
    self->is_ready = true;
    advance(self);
}

static void on_end(runner *self, client_state state, const char *message) {
    const script_step *step = current_step(self);
    if (!self->has_begun) {
        session_fail(&self->session, status_of_state(state), "%s", message);
    } else if (self->is_ready && step && step->kind == STEP_EXPECT) {
        fail(self, step, state == CLIENT_EXITED ? STATUS_FAILED : STATUS_NO_GAME,
             "%s before a record matched `expect %.*s`", message, LMSG_SLICE_ARGUMENTS(step->text));
    } else {
        fail(self, step, STATUS_NO_GAME, "%s", message);
    }
    give_verdict(self);
}

static void on_state(client *link, client_state state, const char *message) {
    runner *self = client_user(link);
    if (client_state_is_over(state)) {
        on_end(self, state, message);
    } else if (!self->has_begun) {
        self->has_begun = true;
        for (size_t i = 0; i < self->file->count; i++) {
            if (self->file->steps[i].filter) {
                filter_set_game(self->file->steps[i].filter,
                                lmsg_slice_of(client_current_game(link)->name));
            }
        }
        session_send(
            &self->session,
            (client_request){.method = "describe", .on_reply = on_description, .user = self});
    }
}

static bool gather_prohibitions(runner *self) {
    size_t capacity = 0;
    for (size_t i = 0; i < self->file->count; i++) {
        if (self->file->steps[i].kind != STEP_FORBID) {
            continue;
        }
        if (!lmsg_grow(&self->prohibitions, &capacity, self->prohibition_count + 1,
                       sizeof *self->prohibitions)) {
            return false;
        }
        self->prohibitions[self->prohibition_count++] =
            (prohibition){.step = &self->file->steps[i]};
    }
    return true;
}

int script_run(const script_file *file, const char *name, const arguments *given) {
    runner self = {.file = file, .name = name};
    gather_expectations(&self);
    window_open(&self.window, 0);
    const client_settings settings = {.records = CLIENT_NEW_RECORDS,
                                      .on_state = on_state,
                                      .on_lines = on_lines,
                                      .on_gap = on_gap,
                                      .user = &self};
    const int status = gather_prohibitions(&self) ? session_run(&self.session, given, settings)
                                                  : status_fail(STATUS_FAILED, "out of memory");
    for (size_t i = 0; i < self.prohibition_count; i++) {
        lmsg_buffer_free(&self.prohibitions[i].record);
    }
    lmsg_free(self.prohibitions);
    window_free(&self.window);
    lmsg_buffer_free(&self.value);
    lmsg_buffer_free(&self.recent);
    lmsg_buffer_free(&self.failure);
    return status;
}
