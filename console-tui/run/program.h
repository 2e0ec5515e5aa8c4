/* The program as a process: in a session of its own, with a pty for both of its outputs. */
#ifndef MSGCON_RUN_PROGRAM_H
#define MSGCON_RUN_PROGRAM_H

#include <sys/types.h>

/* Its descriptors do not block. */
typedef struct program {
    pid_t pid; /* also its process group */
    int output;
    int input;
    int unread;  /* answers FIONREAD for the input; may be `input` itself */
    pid_t guard; /* kills the group should this process vanish */
    int guard_line;
} program;

/* Call it before any thread is started. Returns 0 or an errno value. */
int program_start(program *self, char *const *words, bool input_is_pty);

/* Signals its whole process group. */
void program_signal(const program *self, int number);

/* Whether its first process has ended. That stays a zombie, so its group's number stays its own. */
bool program_has_ended(const program *self);

/* Kills what is left of its group, closes everything, and returns its status as waitpid does. */
int program_end(program *self);

/* A pipe that programs do not inherit. False, with errno set, on failure. */
bool program_pipe(int ends[2]);

#endif
