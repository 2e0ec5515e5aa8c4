/* msgcon's exit codes, and how a subcommand says why it gives one. */
#include "commands/status.h"

#include "print/safe.h"

#include <stdio.h>

static void write_note(const char *format, va_list values) LMSG_PRINTF_LIKE(1, 0);

static void write_note(const char *format, va_list values) {
    lmsg_buffer text = {};
    lmsg_buffer line = {};
    lmsg_buffer_vprintf(&text, format, values);
    lmsg_buffer_append_text(&line, "msgcon: ");
    safe_append_lines(&line, lmsg_buffer_slice(&text));
    lmsg_buffer_append_char(&line, '\n');
    fputs(lmsg_buffer_text(&line), stderr);
    lmsg_buffer_free(&text);
    lmsg_buffer_free(&line);
}

void status_note(const char *format, ...) {
    va_list values;
    va_start(values, format);
    write_note(format, values);
    va_end(values);
}

int status_fail(int status, const char *format, ...) {
    va_list values;
    va_start(values, format);
    write_note(format, values);
    va_end(values);
    return status;
}

int status_of_state(client_state state) {
    switch (state) {
    case CLIENT_EXITED:
        return STATUS_DONE;
    case CLIENT_TIMED_OUT:
        return STATUS_TIMED_OUT;
    case CLIENT_BAD_GAME:
        return STATUS_USAGE;
    default:
        return STATUS_NO_GAME;
    }
}

int status_of_outcome(client_outcome outcome) {
    static const int statuses[] = {
        [CLIENT_DONE] = STATUS_DONE,
        [CLIENT_FAILED] = STATUS_FAILED,
        [CLIENT_UNKNOWN_COMMAND] = STATUS_UNKNOWN_COMMAND,
        [CLIENT_NOT_RUN] = STATUS_TIMED_OUT,
        [CLIENT_MAY_HAVE_RUN] = STATUS_TIMED_OUT,
        [CLIENT_GAME_GONE] = STATUS_NO_GAME,
    };
    return statuses[outcome];
}
