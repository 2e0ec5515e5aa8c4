/* One run, from lmsg_start to lmsg_stop: its recorder, its server and the thread that drives them.
 */
#ifndef LMSG_LIFECYCLE_RUN_H
#define LMSG_LIFECYCLE_RUN_H

#include <lmsg.h>

typedef struct lmsg_run lmsg_run;

/* The config has the environment applied. Returns 0 or a public error code. */
int lmsg_run_start(const lmsg_config *config, lmsg_run **started);

/* Delivers what was logged, and frees the run. */
void lmsg_run_stop(lmsg_run *run);

#endif
