/* What each subcommand does. Each returns its exit code, and has printed why if that is not 0. Its
 * name, options and help are a row in commands/table.c. */
#ifndef MSGCON_COMMANDS_COMMANDS_H
#define MSGCON_COMMANDS_COMMANDS_H

#include "commands/arguments.h"
#include "commands/status.h"

int command_console(const arguments *given);
int command_open(const arguments *given);
int command_list(const arguments *given);
int command_tail(const arguments *given);
int command_dump(const arguments *given);
int command_exec(const arguments *given);
int command_script(const arguments *given);
int command_replay(const arguments *given);
int command_run(const arguments *given);
int command_help(const arguments *given);
int command_complete(const arguments *given);
int command_manual(const arguments *given);

/* `program | msgcon`. */
int command_pipe(void);

/* `dump` for a game at an address: as `tail`, but it ends with what was stored when it attached. */
int tail_stored(const arguments *given);

#endif
