/* What the console needs from the system beside curses: word of keys, resizes and signals, job
 * control, and lending the terminal to another program. */
#ifndef MSGCON_SCREEN_TERMINAL_TTY_H
#define MSGCON_SCREEN_TERMINAL_TTY_H

#include <stdint.h>
#include <stdio.h>
#include <uv.h>

typedef struct tty tty;

typedef enum tty_event {
    TTY_KEYS,
    TTY_RESIZED,
    TTY_SUSPEND,  /* leave the terminal, then call tty_suspend */
    TTY_RETURNED, /* from being stopped, or from the program that it was lent to */
    TTY_ENDED,    /* a signal asks the console to end, or the terminal is gone */
} tty_event;

/* Whether there is a terminal to draw on and to read keys from. */
bool tty_is_available(void);

/* Makes LC_CTYPE a UTF-8 one. False if the user's own is not. */
bool tty_use_utf8(void);

/* Call it before curses starts, which then leaves the signals alone. Null on failure. */
tty *tty_open(uv_loop_t *loop, void (*on_event)(void *user, tty_event event), void *user);

/* The loop frees it. */
void tty_close(tty *self);

FILE *tty_keys(const tty *self);
bool tty_size(const tty *self, int32_t *width, int32_t *height);

/* Stops the process, or its whole job as Ctrl-Z would, and returns when it goes on. */
void tty_suspend(tty *self, bool whole_job);

/* Runs a program, with no shell, on the terminal. Until it ends, only TTY_ENDED may come. Returns 0
 * or libuv's error. */
int tty_lend(tty *self, char **arguments);

#endif
