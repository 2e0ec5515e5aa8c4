/* The built-in commands. Their table is in builtins.c, and their handlers in builtin_*.c. */
#ifndef LMSG_CONTROL_BUILTINS_H
#define LMSG_CONTROL_BUILTINS_H

#include "control/call.h"

/* Any thread. Registers those that have not been. Comes before anything that looks for a command.
 */
void lmsg_builtins_install(void);

lmsg_handler lmsg_builtin_help, lmsg_builtin_types, lmsg_builtin_channels;
lmsg_handler lmsg_builtin_echo, lmsg_builtin_wait, lmsg_builtin_alias, lmsg_builtin_level;
lmsg_handler lmsg_builtin_get, lmsg_builtin_set, lmsg_builtin_reset, lmsg_builtin_toggle;
lmsg_handler lmsg_builtin_define, lmsg_builtin_vars;
lmsg_handler lmsg_builtin_send;

lmsg_completer lmsg_complete_help, lmsg_complete_alias, lmsg_complete_level;
lmsg_completer lmsg_complete_variable, lmsg_complete_toggle, lmsg_complete_vars;
lmsg_completer lmsg_complete_command, lmsg_complete_type;

/* The held item that an argument names, or null with the call failed. */
void *lmsg_builtin_find(lmsg_call *call, lmsg_table table, const char *argument);

#endif
