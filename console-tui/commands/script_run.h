/* Running a script's steps against a game. */
#ifndef MSGCON_COMMANDS_SCRIPT_RUN_H
#define MSGCON_COMMANDS_SCRIPT_RUN_H

#include "commands/arguments.h"
#include "commands/script_file.h"

/* Returns the exit code, having printed a failure with `name` and its line. */
int script_run(const script_file *file, const char *name, const arguments *given);

#endif
