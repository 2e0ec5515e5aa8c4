/* The host: starts the program and libmsg, and serves both until the program ends. */
#ifndef MSGCON_RUN_HOST_H
#define MSGCON_RUN_HOST_H

#include "run/run.h"

/* `viewer` is a socket to the process that shows the console, or -1. The host writes a run_games
 * there once it can be attached to and whenever that changes, and ends the program when that socket
 * closes. Returns the exit code.
 */
int host_run(const run_options *options, int viewer);

#endif
