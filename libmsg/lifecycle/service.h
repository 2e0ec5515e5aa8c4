/* The service: one run, from lmsg_start to lmsg_stop: its recorder, its server and the thread that
 * drives them.
 */
#ifndef LMSG_LIFECYCLE_SERVICE_H
#define LMSG_LIFECYCLE_SERVICE_H

#include <lmsg.h>

typedef struct lmsg_service lmsg_service;

/* The config has the environment applied. Returns 0 or a public error code. */
int lmsg_service_start(const lmsg_config *config, lmsg_service **started);

/* Delivers what was logged, and frees it. With `crashed`, nothing says that the run ended well. */
void lmsg_service_stop(lmsg_service *service, bool crashed);

#endif
