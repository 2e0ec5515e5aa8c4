/* Running a script: attaching to the game, and showing each record to the rules. */
#include "commands/script_run.h"

#include "base/allocate.h"
#include "commands/recent.h"
#include "commands/runner.h"

#include <inttypes.h>

static void look_at(runner *self, const lmsg_record *record) {
    self->read_seq = LMSG_MAX(self->read_seq, record->seq);
    window_offer(&self->window, record);
    for (size_t i = 0; i < self->prohibition_count && !lmsg_record_is_command(record); i++) {
        prohibition *rule = &self->prohibitions[i];
        if (filter_matches(rule->step->filter, record)) {
            rule->last_match = record->seq;
            lmsg_buffer_clear(&rule->record);
            lmsg_buffer_append_slice(&rule->record, record->line);
            verdict_enforce(self, rule);
        }
    }
    steps_advance(self);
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
    steps_advance(self);
}

static void on_gap(client *link, client_gap gap) {
    runner *self = client_user(link);
    verdict_fail(self, current_step(self), STATUS_LOST_LINES,
                 "%" PRIu64 " lines were lost, so the script cannot be judged; try --lossless",
                 gap.count);
    verdict_give(self);
}

static void on_description(void *user, const client_reply *reply) {
    runner *self = user;
    if (reply->outcome != CLIENT_DONE) {
        session_fail(&self->session, status_of_outcome(reply->outcome),
                     "%s; the script was not run", reply->message);
    }
    lmsg_buffer place = {};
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
    steps_advance(self);
}

static void on_end(runner *self, client_state state, const char *message) {
    const script_step *step = current_step(self);
    if (!self->has_begun) {
        session_fail(&self->session, status_of_state(state), "%s", message);
    } else if (self->is_ready && step && step->kind == STEP_EXPECT) {
        verdict_fail(self, step, state == CLIENT_EXITED ? STATUS_FAILED : STATUS_NO_GAME,
                     "%s before a record matched `expect %.*s`", message,
                     LMSG_SLICE_ARGUMENTS(step->text));
    } else {
        verdict_fail(self, step, STATUS_NO_GAME, "%s", message);
    }
    verdict_give(self);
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
    steps_gather_expectations(&self);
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
