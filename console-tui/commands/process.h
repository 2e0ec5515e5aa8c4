/* What msgcon needs of its own process that libuv does not offer. */
#ifndef MSGCON_COMMANDS_PROCESS_H
#define MSGCON_COMMANDS_PROCESS_H

/* Makes a write to a closed pipe fail rather than kill, and opens the null device in place of any
 * standard stream that is closed, so that no socket takes its number. */
void process_prepare(void);

/* Whether standard output is a pipe that nobody reads any more. */
bool process_output_is_closed(void);

#endif
