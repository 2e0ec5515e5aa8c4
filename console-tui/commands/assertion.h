/* A script's `assert VARIABLE OP VALUE`. */
#ifndef MSGCON_COMMANDS_ASSERTION_H
#define MSGCON_COMMANDS_ASSERTION_H

#include "base/buffer.h"

typedef struct assertion {
    char *variable;
    char *value;
    uint32_t orders; /* a bit for each way in which the variable may compare with the value */
} assertion;

/* Reads what follows `assert` into a zeroed assertion. On failure appends the cause to `error`.
 * Free it either way. */
bool assertion_parse(assertion *self, lmsg_slice text, lmsg_buffer *error);
void assertion_free(assertion *self);

typedef enum assertion_verdict {
    ASSERTION_HOLDS,
    ASSERTION_FAILS,
    ASSERTION_SENSELESS, /* the value is not of the variable's kind, or that kind has no order */
} assertion_verdict;

/* Judges a variable of a `kind` that `describe` names, from the text that `get` prints. A vector
 * holds if every element does, or for != if any does. */
assertion_verdict assertion_judge(const assertion *self, lmsg_slice kind, lmsg_slice actual);

#endif
