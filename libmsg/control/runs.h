/* Runs: the command lines and config files that the game runs itself. The game's thread. */
#ifndef LMSG_CONTROL_RUNS_H
#define LMSG_CONTROL_RUNS_H

/* Goes on with those that were waiting and no longer need to. */
void lmsg_runs_resume(void);

#endif
