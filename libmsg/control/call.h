/* A call: one request's commands as they run, and the reply that they build. */
#ifndef LMSG_CONTROL_CALL_H
#define LMSG_CONTROL_CALL_H

#include "control/commands.h"
#include "control/requests.h"

/* Who started a call. Both are called on any thread. */
typedef struct lmsg_caller {
    void (*progressed)(lmsg_call *call, lmsg_slice line);
    void (*finished)(
        lmsg_call *call); /* a deferred command has, so the call is the caller's again */
} lmsg_caller;

/* A line being run: the request's own, an alias's or one that was passed on. */
typedef struct lmsg_script {
    lmsg_slice text;
    size_t position;
    char *owned;      /* the text, unless it is the request's */
    bool packed;      /* an argv */
    bool no_fallback; /* it came from lmsg_pass */
} lmsg_script;

struct lmsg_call {
    const lmsg_caller *caller;
    void *owner;

    lmsg_script *scripts; /* the innermost is last */
    size_t depth;
    size_t script_capacity;
    uint32_t expansions;
    uint64_t resume_at; /* it goes on once lmsg_frames_elapsed is this */

    /* The command that runs now. */
    lmsg_command *command; /* held */
    lmsg_words words;
    lmsg_filling filling;
    lmsg_slice typed; /* its part of the line; absent for an argv */
    lmsg_buffer line; /* for lmsg_call_line */
    lmsg_buffer rest; /* for lmsg_arg_text */
    /* The handler, and whoever owes lmsg_finish. The last of them to let go carries the call on;
     * each decrement releases to that one's acquire. */
    _Atomic uint32_t parties;
    bool deferred;

    lmsg_outcome outcome;
    lmsg_buffer output;
    lmsg_buffer error;
    lmsg_buffer value;
};

/* Borrows the text. Null if memory ran out. */
lmsg_call *lmsg_call_create(lmsg_slice text, bool packed, const lmsg_caller *caller, void *owner);
void lmsg_call_destroy(lmsg_call *call);

/* Makes `line` what runs next, and takes its memory. Past a limit the call fails instead. */
void lmsg_call_push(lmsg_call *call, lmsg_buffer *line, bool no_fallback);

/* Fails the call with what is in call->error, unless it has failed already. */
void lmsg_call_set_failed(lmsg_call *call);
void lmsg_call_out_of_memory(lmsg_call *call);

/* Whether it has failed or has no more to run. This also fails a reply that is too large. */
bool lmsg_call_is_over(lmsg_call *call);

/* Why it failed; never empty. */
const char *lmsg_call_reason(lmsg_call *call);

/* Fills the command's arguments from the words and checks them, or fails the call. */
bool lmsg_call_bind(lmsg_call *call);

#endif
