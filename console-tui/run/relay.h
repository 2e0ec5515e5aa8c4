/* Relays clients' commands to the program's standard input. A line is sent only when the program
 * has read the one before. With an echo command, a marker follows each line, and the output up to
 * the marker is the reply. All on the thread that calls lmsg_frame. */
#ifndef MSGCON_RUN_RELAY_H
#define MSGCON_RUN_RELAY_H

#include "run/profile.h"

#include <lmsg.h>

typedef struct relay_command {
    struct relay_command *next;
    lmsg_call *call;
    lmsg_buffer line;
} relay_command;

typedef enum relay_phase {
    RELAY_IDLE,
    RELAY_GREETING, /* a first marker, so that the program's start-up text is in no reply */
    RELAY_SENDING,  /* the first command is being written */
    RELAY_MARKING,  /* it is written, and its marker has not come back */
} relay_phase;

typedef struct relay {
    const run_profile *profile;
    int input;  /* where to write, or -1 if the program takes no input */
    int unread; /* where to ask how much it has left unread */
    bool is_closed;
    bool is_clear; /* it had read everything at the last look */
    relay_command *first;
    relay_phase phase;
    bool is_greeted;
    lmsg_buffer outgoing;
    size_t written;

    char marker_stem[24]; /* begins every marker of this run */
    char marker[48];      /* the one that is awaited */
    uint64_t marker_number;
    lmsg_buffer echo;     /* the command that prints it */
    uint64_t echo_due_ms; /* when to send that, perhaps again */
} relay;

/* Becomes libmsg's fallback handler, so it must not move afterwards. Borrows its arguments. */
void relay_start(relay *self, const run_profile *profile, int input, int unread);

/* Sends what can be sent now. Returns the milliseconds until it should be called again, or -1 if
 * only a command or the program's output can change anything. */
int relay_advance(relay *self, uint64_t now_ms);

/* Whether a command would be sent at once. If not, commands are best left with libmsg, which
 * honours their deadlines. */
bool relay_is_ready(const relay *self);

/* Whether bytes are waiting for room in `input`. */
bool relay_is_blocked(const relay *self);

/* A cleaned line of the program's output. */
void relay_take_line(relay *self, lmsg_slice line);

/* A raw line that holds `marker_stem`. Call it once the output before the marker has been taken. */
void relay_take_marker(relay *self, lmsg_slice line);

/* Whether that line is the echo command itself, shown by a program that repeats its input. */
bool relay_is_own_input(const relay *self, lmsg_slice line);

/* The program has ended: replies to every command. The running one fails with `failure` unless that
 * is null. Frees the memory. */
void relay_end(relay *self, const char *failure);

#endif
