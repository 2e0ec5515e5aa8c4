/* A profile: how to read and command a program that does not link libmsg. See docs/run.md. */
#ifndef MSGCON_RUN_PROFILE_H
#define MSGCON_RUN_PROFILE_H

#include "base/buffer.h"
#include "base/level.h"
#include "filter/pattern.h"

/* Patterns, of which any may match. */
typedef struct profile_patterns {
    pattern **items;
    size_t count;
    size_t capacity;
} profile_patterns;

#define PROFILE_MARKER_PLACE "{}"

typedef struct run_profile {
    profile_patterns levels[LMSG_LEVEL_COUNT];
    profile_patterns colour_codes;
    profile_patterns failures;
    profile_patterns unknown;
    lmsg_buffer echo;  /* a command with one PROFILE_MARKER_PLACE, or empty */
    size_t line_limit; /* bytes of a command, without its end */
    bool input_is_pty;
} run_profile;

/* Loads a built-in profile by its name, or else a file; null means plain. False, with the cause in
 * `error`, if it cannot. Free it either way. */
bool profile_load(run_profile *self, const char *name, lmsg_buffer *error);
void profile_free(run_profile *self);

bool profile_patterns_match(const profile_patterns *patterns, lmsg_slice line);

#endif
