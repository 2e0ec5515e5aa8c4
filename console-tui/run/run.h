/* Standing in, as a libmsg host, for a program that does not link libmsg. POSIX only. */
#ifndef MSGCON_RUN_RUN_H
#define MSGCON_RUN_RUN_H

#include "run/profile.h"

/* What the console is to show, as pids or addresses. Commands go to the first. */
typedef struct run_games {
    char game[16];
    char output[512]; /* empty unless the program is a game of its own */
} run_games;

typedef struct run_view {
    run_games games;
    bool (*update)(struct run_view *self); /* never waits; true if it changed `games` */
    int line;
} run_view;

typedef struct run_options {
    char *const
        *words;       /* the program and its arguments, then a null; null to read standard input */
    const char *name; /* or null */
    const run_profile *profile;

    /* Shows the games until the user quits, and returns an exit code. If it is null,
     * the output is passed through instead. */
    int (*view)(run_view *shown);

    /* Tells the user of a failure. */
    void (*complain)(const char *format, ...) LMSG_PRINTF_LIKE(1, 2);
} run_options;

enum {
    RUN_CANNOT_HOST = 125, /* as env and timeout have them */
    RUN_CANNOT_EXECUTE = 126,
    RUN_NOT_FOUND = 127,
    RUN_SIGNALLED = 128, /* plus the signal's number */
};

/* Returns the program's exit code, or one of those. Call it before any thread is started. */
int run_program(const run_options *options);

/* Whether a pipe is on standard input. Unless there is a terminal to wait on, it first waits for
 * the pipe, and one that ends with nothing in it does not count. */
bool run_has_piped_input(bool has_terminal);

#endif
