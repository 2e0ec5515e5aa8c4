/* The interactive console's entry point. */
#ifndef MSGCON_SCREEN_CONSOLE_H
#define MSGCON_SCREEN_CONSOLE_H

#include "model/texts.h"

#include <stddef.h>

/* A zeroed struct attaches to the one running game, waits for one, or offers a choice. */
typedef struct console_options {
    const char *const *games; /* names, pids or addresses, merged into one timeline */
    size_t game_count;
    const char *const *files; /* log files or recorders to read instead */
    size_t file_count;
    /* Or null. Asked a few times a second; true if it filled `games` with the pids or addresses to
     * show from now on. */
    bool (*new_games)(void *user, text_list *games);
    void *user;
} console_options;

/* Whether standard output is a terminal that the console can take. Keys are read from the
 * controlling terminal, so standard input may be anything. */
bool console_has_terminal(void);

/* Runs the console on the calling thread, with an event loop of its own, until the user quits.
 * Meanwhile it handles SIGINT, SIGTERM, SIGHUP, SIGTSTP, SIGCONT and SIGWINCH. Returns msgcon's
 * exit code, with the terminal restored and any error printed. With no terminal it points to
 * `msgcon tail` and returns 2. */
int console_run(const console_options *options);

#endif
