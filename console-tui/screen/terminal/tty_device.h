/* Between tty.c and each platform's half of it. */
#ifndef MSGCON_SCREEN_TERMINAL_TTY_DEVICE_H
#define MSGCON_SCREEN_TERMINAL_TTY_DEVICE_H

#include "screen/terminal/tty.h"

enum {
    TTY_SIGNAL_LIMIT = 8
};

struct tty {
    void (*on_event)(void *user, tty_event event);
    void *user;
    FILE *keys;
    union {
        uv_handle_t handle;
        uv_poll_t poll;
        uv_timer_t timer;
    } watcher;
    int32_t width; /* at the last look, where no signal tells of a new size */
    int32_t height;
    uv_signal_t signals[TTY_SIGNAL_LIMIT];
    uv_process_t *borrower;
    size_t open_handles;
};

/* The signals to handle, followed by zeros. */
extern const int tty_signal_numbers[TTY_SIGNAL_LIMIT];
void tty_on_signal(uv_signal_t *handle, int number);

/* Sets `keys` and initialises the watcher, or returns false having done neither. */
bool tty_device_open(tty *self, uv_loop_t *loop);
void tty_device_watch(tty *self, bool wanted);

/* tty_lend, given descriptors of the terminal. */
int tty_spawn(tty *self, char **arguments, int input, int output);

#endif
