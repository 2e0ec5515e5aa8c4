/* msgcon's exit codes, and how a subcommand says why it gives one. */
#ifndef MSGCON_COMMANDS_STATUS_H
#define MSGCON_COMMANDS_STATUS_H

#include "base/compiler.h"
#include "client/client.h"

enum {
    STATUS_DONE = 0,
    STATUS_FAILED = 1,  /* the command or an expectation */
    STATUS_USAGE = 2,   /* bad usage, filter or file */
    STATUS_NO_GAME = 3, /* no such game, refused, crashed, or went away unasked */
    STATUS_TIMED_OUT = 4,
    STATUS_LOST_LINES = 5,
    STATUS_UNKNOWN_COMMAND = 127,
};

/* Writes "msgcon: TEXT" and a line end to standard error, with control characters escaped. */
void status_note(const char *format, ...) LMSG_PRINTF_LIKE(1, 2);

/* As status_note, and returns `status`. */
int status_fail(int status, const char *format, ...) LMSG_PRINTF_LIKE(2, 3);

/* The exit code for a client that is over, and for a reply. */
int status_of_state(client_state state);
int status_of_outcome(client_outcome outcome);

#endif
