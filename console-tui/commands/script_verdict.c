/* How a script ends. */
#include "commands/runner.h"

#include "commands/recent.h"

void verdict_give(runner *self) {
    if (self->status == STATUS_DONE) {
        session_end(&self->session, STATUS_DONE);
        return;
    }
    recent_add(&self->recent, self->unremembered);
    recent_write(&self->recent, &self->failure);
    session_fail(&self->session, self->status, "%s", lmsg_buffer_text(&self->failure));
}

void verdict_fail(runner *self, const script_step *step, int status, const char *format, ...) {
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

void verdict_enforce(runner *self, const prohibition *rule) {
    if (!rule->in_force || rule->last_match <= rule->after_seq || !self->session.client) {
        return;
    }
    /* It came earlier in the stream than a failed command that is still being read through. */
    self->status = STATUS_DONE;
    lmsg_buffer_clear(&self->failure);
    verdict_fail(self, rule->step, STATUS_FAILED,
                 "a record matched `forbid %.*s`:", LMSG_SLICE_ARGUMENTS(rule->step->text));
    recent_write_line(lmsg_buffer_slice(&rule->record), &self->failure);
    verdict_give(self);
}

static void on_timeout(uv_timer_t *timer) {
    runner *self = timer->data;
    const script_step *step = current_step(self);
    const double seconds = (double)self->session.given->timeout_ms / 1000;
    if (step) {
        verdict_fail(self, step, STATUS_FAILED, "no record matched `expect %.*s` within %g s",
                     LMSG_SLICE_ARGUMENTS(step->text), seconds);
    } else {
        verdict_fail(self, nullptr, STATUS_TIMED_OUT,
                     "timed out after %g s while reading the last command's records", seconds);
    }
    verdict_give(self);
}

void verdict_await_records(runner *self) {
    if (!self->is_waiting) {
        self->is_waiting = true;
        session_start_timer(&self->session, on_timeout);
    }
}
