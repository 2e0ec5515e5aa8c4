/* A program that links libmsg is a game already. The host then stands aside: it keeps only the
 * printed output, in a folder where no search for a game looks. */
#ifndef MSGCON_RUN_LINKED_H
#define MSGCON_RUN_LINKED_H

#include "recovery/games.h"

#include <sys/types.h>

/* Whether the file that execvp takes for this word has libmsg in it, or imports it. */
bool linked_is_program(const char *word);

/* Finds a game that began at that time or later in the session which `leader` leads. */
bool linked_find_game(pid_t leader, int64_t since_unix_ns, lmsg_game *found);

/* Starts libmsg aside, or moves it there, and leaves the name, the log file and the addresses to
 * the game. Gives the address of its own, which is empty if it has none. Returns as lmsg_start. */
int linked_stand_aside(lmsg_buffer *address);

#endif
