/* The half of the terminal that reads keys, for terminal.c. */
#ifndef MSGCON_SCREEN_TERMINAL_CURSES_KEYS_H
#define MSGCON_SCREEN_TERMINAL_CURSES_KEYS_H

/* Once, after curses has started. */
void curses_keys_start(void);

#endif
