/* Reading a script's text into steps. See docs/scripting.md. */
#ifndef MSGCON_COMMANDS_SCRIPT_FILE_H
#define MSGCON_COMMANDS_SCRIPT_FILE_H

#include "commands/assertion.h"
#include "filter/filter.h"

typedef enum step_kind {
    STEP_COMMAND,
    STEP_EXPECT,
    STEP_FORBID,
    STEP_ASSERT,
    STEP_REFUSE,
} step_kind;

typedef struct script_step {
    step_kind kind;
    size_t line_number;
    lmsg_slice text;     /* the command line, or what follows the keyword */
    filter *filter;      /* of expect and forbid */
    assertion assertion; /* of assert */
    char *refusal;       /* of refuse: what the error must hold; `text` is the command line */
} script_step;

typedef struct script_file {
    script_step *steps;
    size_t count;
    size_t capacity;
} script_file;

/* Fills a zeroed script, which borrows the text. On failure appends "NAME:LINE: CAUSE" to `error`.
 * Free the script either way. */
bool script_file_parse(script_file *self, const char *name, lmsg_slice text, lmsg_buffer *error);
void script_file_free(script_file *self);

/* The keyword that a command's first word may be a mistake for, or null. */
const char *script_step_near_keyword(const script_step *step);

#endif
