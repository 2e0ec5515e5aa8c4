/* Runs: the command lines and config files that the game runs itself. */
#include "control/runs.h"

#include "base/allocate.h"
#include "base/bounds.h"
#include "control/builtins.h"
#include "control/config_file.h"
#include "control/execute.h"
#include "control/frames.h"
#include "log/log.h"

typedef struct run {
    struct run *next;
    lmsg_replied *replied;
    void *user;
    char *path;       /* null unless it is a file's */
    lmsg_buffer text; /* lines, each ended by a zero byte */
    size_t position;
    size_t line_number;
    lmsg_call *call;
    bool busy;              /* it is being advanced, further up the stack */
    _Atomic bool deferring; /* cleared with release by lmsg_finish, and read with acquire */
    bool failed;
    lmsg_buffer output;
    lmsg_buffer errors;
} run;

static run *runs;
static uint32_t depth; /* of runs that are being advanced, one inside another */
static bool too_deep;  /* ends them all, or one that runs itself twice would go on for ever */

static const char too_deep_reason[] = "runs nest more than 64 deep; does one run itself?";

static void progressed(lmsg_call *call, lmsg_slice line) {
    lmsg_buffer_append_slice(&call->output, line);
}

static void finished(lmsg_call *call) {
    run *owner = call->owner;
    atomic_store_explicit(&owner->deferring, false, memory_order_release);
}

static void add_error(run *self, const char *reason) {
    lmsg_buffer_append_text(&self->errors, self->failed ? "\n" : "");
    if (self->path) {
        lmsg_buffer_printf(&self->errors, "%s:%zu: ", self->path, self->line_number);
    }
    lmsg_buffer_append_text(&self->errors, reason);
    self->failed = true;
}

/* Starts the next line that holds a command. False at the end. */
static bool begin_line(run *self) {
    static const lmsg_caller game = {progressed, finished};
    while (!self->call && self->position < self->text.length) {
        const lmsg_slice line = lmsg_slice_of(self->text.data + self->position);
        const lmsg_slice trimmed = lmsg_slice_trim(line);
        self->position += line.length + 1;
        self->line_number++;
        if (trimmed.length == 0 || (self->path && trimmed.data[0] == '#')) {
            continue;
        }
        self->call = lmsg_call_create(line, false, &game, self);
        if (self->call) {
            lmsg_execute_announce(self->call, 0);
        } else {
            add_error(self, "out of memory");
        }
    }
    return self->call != nullptr;
}

static void end_line(run *self) {
    lmsg_buffer_append_slice(&self->output, lmsg_buffer_slice(&self->call->output));
    if (self->call->outcome != LMSG_OUTCOME_OK) {
        add_error(self, lmsg_call_reason(self->call));
    }
    lmsg_call_destroy(self->call);
    self->call = nullptr;
}

/* Runs until it must wait. True at the end. */
static bool advance(run *self) {
    while (!lmsg_log_forked && !atomic_load_explicit(&self->deferring, memory_order_acquire)) {
        if (!begin_line(self)) {
            return true;
        }
        if (self->call->resume_at > lmsg_frames_elapsed()) {
            break;
        }
        /* Set beforehand, since lmsg_finish may come before the step has returned. */
        atomic_store_explicit(&self->deferring, true, memory_order_relaxed);
        const lmsg_step step = lmsg_execute_next(self->call, true);
        if (step == LMSG_STEP_DEFERRED) {
            continue;
        }
        atomic_store_explicit(&self->deferring, false, memory_order_relaxed);
        if (too_deep) {
            lmsg_fail(self->call, "%s", too_deep_reason);
            self->position = self->text.length;
        }
        if (too_deep || step == LMSG_STEP_OVER) {
            end_line(self);
        }
    }
    return false;
}

static void log_lines(int level, lmsg_slice lines) {
    while (lines.length > 0) {
        const lmsg_slice line = lmsg_slice_split(&lines, '\n');
        lmsg_write(level, "command", line.data, line.length);
    }
}

static void report(lmsg_replied *replied, void *user, const char *output, const char *error) {
    if (replied) {
        replied(output, error, user);
    } else {
        log_lines(LMSG_LEVEL_INFO, lmsg_slice_of(output));
        log_lines(LMSG_LEVEL_ERROR, lmsg_slice_of(error));
    }
}

static int conclude(run *self) {
    run **link = &runs;
    while (*link != self) {
        link = &(*link)->next;
    }
    *link = self->next;

    const char *output = lmsg_buffer_text(&self->output);
    const char *error = self->failed ? lmsg_buffer_text(&self->errors) : nullptr;
    if (self->output.failed || self->errors.failed) {
        error = "out of memory";
    }
    report(self->replied, self->user, output, error);
    lmsg_buffer_free(&self->text);
    lmsg_buffer_free(&self->output);
    lmsg_buffer_free(&self->errors);
    lmsg_free(self->path);
    lmsg_free(self);
    return error ? LMSG_ERROR_FAILED : 0;
}

static int proceed(run *self) {
    self->busy = true;
    depth++;
    const bool over = advance(self);
    too_deep &= --depth > 0;
    self->busy = false;
    return over ? conclude(self) : LMSG_PENDING;
}

void lmsg_runs_resume(void) {
    /* Handlers only add to the list's end, or take out what they added. */
    for (run **link = &runs; *link;) {
        run *self = *link;
        if (self->busy || proceed(self) == LMSG_PENDING) {
            link = &self->next;
        }
    }
}

/* Takes the text's memory. */
static int start(lmsg_buffer *text, const char *path, lmsg_replied *replied, void *user) {
    lmsg_builtins_install();
    too_deep |= depth == LMSG_DEPTH_LIMIT;
    if (too_deep) {
        lmsg_buffer_free(text);
        report(replied, user, "", too_deep_reason);
        return LMSG_ERROR_FAILED;
    }
    run *self = text->failed ? nullptr : lmsg_allocate(sizeof *self);
    if (!self || (path && !(self->path = lmsg_slice_copy(lmsg_slice_of(path))))) {
        lmsg_free(self);
        lmsg_buffer_free(text);
        report(replied, user, "", "out of memory");
        return LMSG_ERROR_MEMORY;
    }
    self->replied = replied;
    self->user = user;
    self->text = *text;
    run **link = &runs;
    while (*link) {
        link = &(*link)->next;
    }
    *link = self;
    return proceed(self);
}

int lmsg_run(const char *line, lmsg_replied *replied, void *user) {
    if (lmsg_log_forked) {
        return LMSG_ERROR_STATE;
    }
    lmsg_buffer text = {};
    lmsg_buffer_append_slice(&text, lmsg_slice_of(line));
    lmsg_buffer_append_char(&text, '\0');
    return start(&text, nullptr, replied, user);
}

int lmsg_run_file(const char *path, lmsg_replied *replied, void *user) {
    if (lmsg_log_forked) {
        return LMSG_ERROR_STATE;
    }
    lmsg_buffer text = {};
    lmsg_buffer error = {};
    const int status = lmsg_config_file_read(path ? path : "", &text, &error);
    if (status == 0) {
        return start(&text, path, replied, user);
    }
    report(replied, user, "",
           error.length > 0 ? lmsg_buffer_text(&error) : lmsg_error_text(status));
    lmsg_buffer_free(&text);
    lmsg_buffer_free(&error);
    return status;
}

void lmsg_run_forget(lmsg_replied *replied, void *user) {
    for (run *self = runs; self; self = self->next) {
        if (self->replied == replied && self->user == user) {
            self->replied = nullptr;
            self->user = nullptr;
        }
    }
}
