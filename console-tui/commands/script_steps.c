/* Taking a script's steps, and their replies. */
#include "commands/runner.h"

#include "commands/output.h"

static void pass_step(runner *self) {
    self->at++;
    self->is_waiting = false;
    uv_timer_stop(&self->session.timer);
}

void steps_gather_expectations(runner *self) {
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
    const script_step *step = current_step(self);
    const char *keyword =
        reply->outcome == CLIENT_UNKNOWN_COMMAND ? script_step_near_keyword(step) : nullptr;
    if (keyword) {
        verdict_fail(self, step, STATUS_UNKNOWN_COMMAND, "%s\nDid you mean the script's own `%s`?",
                     reply->message, keyword);
    } else {
        verdict_fail(self, step, status_of_outcome(reply->outcome), "%s", reply->message);
    }
    self->is_waiting = false;
    steps_advance(self);
    return false;
}

static void on_progress(void *, lmsg_slice text) {
    output_write(text);
}

/* As take_reply, for a command that must fail. */
static bool take_refusal(runner *self, const client_reply *reply) {
    const script_step *step = current_step(self);
    if (reply->outcome == CLIENT_DONE) {
        verdict_fail(self, step, STATUS_FAILED, "`%.*s` was not refused",
                     LMSG_SLICE_ARGUMENTS(step->text));
    } else if (reply->outcome != CLIENT_FAILED && reply->outcome != CLIENT_UNKNOWN_COMMAND) {
        return take_reply(self, reply);
    } else if (!strstr(reply->message, step->refusal)) {
        verdict_fail(self, step, STATUS_FAILED, "the error lacks \"%s\": %s", step->refusal,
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
        steps_advance(self);
    }
}

static void send_command(runner *self, const script_step *step) {
    if (self->met_count > 0) {
        steps_gather_expectations(self);
    }
    session_send(&self->session, (client_request){.line = step->text,
                                                  .on_output = on_progress,
                                                  .on_reply = on_command_reply,
                                                  .user = self});
}

static void judge_assertion(runner *self, lmsg_json description) {
    lmsg_json variable = {};
    size_t position = 0;
    lmsg_json_next(lmsg_json_member(description, "variables"), &position, nullptr, &variable);
    lmsg_buffer kind = {};
    lmsg_json_to_text(lmsg_json_member(variable, "kind"), &kind);
    const script_step *step = current_step(self);
    const assertion_verdict verdict = assertion_judge(&step->assertion, lmsg_buffer_slice(&kind),
                                                      lmsg_buffer_slice(&self->value));
    if (verdict == ASSERTION_FAILS) {
        verdict_fail(self, step, STATUS_FAILED, "`assert %.*s` failed: %s is %s",
                     LMSG_SLICE_ARGUMENTS(step->text), step->assertion.variable,
                     lmsg_buffer_text(&self->value));
    } else if (verdict == ASSERTION_SENSELESS) {
        verdict_fail(self, step, STATUS_USAGE, "`assert %.*s` cannot be judged: %s is the %s %s",
                     LMSG_SLICE_ARGUMENTS(step->text), step->assertion.variable,
                     lmsg_buffer_text(&kind), lmsg_buffer_text(&self->value));
    }
    lmsg_buffer_free(&kind);
}

static void on_variable_description(void *user, const client_reply *reply) {
    runner *self = user;
    if (take_reply(self, reply)) {
        judge_assertion(self, reply->result ? *reply->result : (lmsg_json){});
        pass_step(self);
        steps_advance(self);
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
        verdict_enforce(self, rule);
        return true;
    }
    if (step->kind == STEP_EXPECT) {
        const uint64_t met_by = self->window.items[self->met_count].met_by;
        if (met_by == 0) {
            verdict_await_records(self);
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

void steps_advance(runner *self) {
    while (self->session.client && self->is_ready) {
        const script_step *step = current_step(self);
        if (!step || self->status != STATUS_DONE) {
            if (self->read_seq >= self->place) {
                verdict_give(self);
            } else {
                verdict_await_records(self);
            }
            return;
        }
        if (!take_step(self, step)) {
            return;
        }
        pass_step(self);
    }
}
