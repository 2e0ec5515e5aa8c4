/* What the parts of a running script share.
 *
 * A step's place in the stream is the last record of the steps before it. Verdicts follow from
 * those numbers alone, never from whether a record or a reply happened to arrive first. */
#ifndef MSGCON_COMMANDS_RUNNER_H
#define MSGCON_COMMANDS_RUNNER_H

#include "commands/script_file.h"
#include "commands/session.h"
#include "commands/window.h"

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

/* Null after the last. */
static inline const script_step *current_step(const runner *self) {
    return self->at < self->file->count ? &self->file->steps[self->at] : nullptr;
}

/* ---- script_steps.c ---- */

/* Takes steps until one has to wait or the script ends. */
void steps_advance(runner *self);

/* Fills the window with the next group of `expect` lines, which the next command ends. */
void steps_gather_expectations(runner *self);

/* ---- script_verdict.c ---- */

/* Notes the first failure, which is told once the stream has been read up to the script's place. */
void verdict_fail(runner *self, const script_step *step, int status, const char *format, ...)
    LMSG_PRINTF_LIKE(4, 5);

/* Ends the script, with the failure that was noted or with success. */
void verdict_give(runner *self);

/* Ends the script if the rule is in force and broken. */
void verdict_enforce(runner *self, const prohibition *rule);

/* Starts the current wait's timeout, unless it runs already. */
void verdict_await_records(runner *self);

#endif
