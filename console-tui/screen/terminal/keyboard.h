/* The half of the terminal that reads keys, for terminal.c. */
#ifndef MSGCON_SCREEN_TERMINAL_KEYBOARD_H
#define MSGCON_SCREEN_TERMINAL_KEYBOARD_H

#include "screen/terminal/terminal.h"

/* Once, after curses has started. */
void keyboard_start(void);

/* A table of them ends with a null name. */
typedef struct named_code {
    int code;
    const char *name;
} named_code;

/* False if the code is not in the table. */
bool key_name_from(const named_code *names, int code, key *pressed);
void key_set_character(uint32_t character, key *pressed);

#endif
