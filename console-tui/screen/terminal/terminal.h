/* The terminal as a screen of cells and a source of named keys. There is one per process. */
#ifndef MSGCON_SCREEN_TERMINAL_TERMINAL_H
#define MSGCON_SCREEN_TERMINAL_TERMINAL_H

#include "screen/terminal/canvas.h"

#include <stdio.h>

typedef enum key_type {
    KEY_TYPE_KEY,
    KEY_TYPE_CLICK,
    KEY_TYPE_WHEEL_UP,
    KEY_TYPE_WHEEL_DOWN,
    KEY_TYPE_PASTE_START,
    KEY_TYPE_PASTE_END,
} key_type;

typedef struct key {
    key_type type;
    char name[16];      /* "q", "Space", "Ctrl-R", "PgUp", "F5"; empty if it has none */
    bool alt;           /* or it came straight after an Esc */
    uint32_t character; /* what it types, control characters too; else 0 */
    int32_t x;          /* of the mouse */
    int32_t y;
} key;

/* Takes the terminal over, and sets the process's LC_CTYPE. False if its type is unknown. */
bool terminal_open(FILE *keys);
void terminal_close(void);

/* Gives the terminal back as it was found, and takes it again. Each may be called twice. */
void terminal_leave(void);
void terminal_enter(void);

void terminal_resize(int32_t width, int32_t height);
void terminal_use_mouse(bool wanted);

/* Blanks the canvas at the terminal's size. */
void terminal_begin(canvas *screen);
void terminal_show(const canvas *screen);

/* False if no key is waiting. */
bool terminal_read(key *pressed);

/* Asks the terminal to put text on the clipboard. */
void terminal_copy(lmsg_slice text);

#endif
