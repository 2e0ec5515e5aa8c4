/* What --help and the man page share. */
#ifndef MSGCON_COMMANDS_HELP_H
#define MSGCON_COMMANDS_HELP_H

#include "commands/table.h"

/* Appends "msgcon tail [OPTION...] [FILTER]". */
void help_write_usage(lmsg_buffer *out, const subcommand *row);

/* Appends "-g, --game GAME". */
void help_write_option(lmsg_buffer *out, const option *row);

/* Prints a subcommand's help; the console's is msgcon's own. */
void help_print(const subcommand *row);

#endif
