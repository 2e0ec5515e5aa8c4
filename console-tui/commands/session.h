/* What the subcommands that talk to a game share: a loop, one client, a timer and an exit code. */
#ifndef MSGCON_COMMANDS_SESSION_H
#define MSGCON_COMMANDS_SESSION_H

#include "commands/arguments.h"
#include "commands/status.h"
#include "filter/filter.h"
#include "print/print.h"

/* Start with it zeroed. */
typedef struct session {
    uv_loop_t loop;
    uv_timer_t timer; /* the subcommand's to use; its data is the client's user */
    uv_signal_t signals[2];
    const arguments *given;
    client *client; /* null once it has ended */
    int status;
    int caught_signal;
} session;

/* Attaches to the game that `given` names and runs until session_end. Of the settings it takes the
 * callbacks, `user` and `records`. Ctrl-C ends the process, never in the middle of a line. */
int session_run(session *self, const arguments *given, client_settings settings);

/* The first call decides the exit code. No callback runs after it. */
void session_end(session *self, int status);

/* Says why, and ends, unless it has ended already. */
void session_fail(session *self, int status, const char *format, ...) LMSG_PRINTF_LIKE(3, 4);

/* Sends a request with the session's timeout. */
void session_send(session *self, client_request request);

/* Calls `on_timeout` when the session's timeout has passed from now, unless this is called again.
 */
void session_start_timer(session *self, uv_timer_cb on_timeout);

/* The style that the options ask for. */
print_style session_style(const arguments *given);

/* The filter that a text, or the words of the command line, spell. Null, having said why, if it is
 * bad. */
filter *session_parse_filter(lmsg_slice text);
filter *session_parse_words(const arguments *given);

/* Checks a filter against the reply to `describe`. If it does not fit, ends the session with
 * `place` before the cause. A channel that looks mistyped gets only a note. */
bool session_check_filter(session *self, const char *place, filter *checked, lmsg_slice text,
                          const client_reply *description);

#endif
