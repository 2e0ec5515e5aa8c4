/* What any thread tells libmsg's thread outside the rings: wake up, a call was dropped, the game
 * lacks something. Waking and counting take no lock, so a real-time thread may do both. */
#ifndef LMSG_LOG_ALERTS_H
#define LMSG_LOG_ALERTS_H

#include "platform/platform.h"

#include <stdatomic.h>

typedef struct lmsg_alert_target {
    void (*wake)(void *user);
    void *user;
    _Atomic uint64_t *dropped;
} lmsg_alert_target;

/* Null disconnects, and returns once no thread uses the old target. Calls that were dropped while
 * there was none are added to the next one's count. */
void lmsg_alerts_connect(const lmsg_alert_target *target);

/* libmsg's thread calls this before it looks for work. Wake-ups until then were merged into one. */
void lmsg_alerts_awake(void);

/* Writes to standard error what lmsg_log_lack has noted. For libmsg's thread, where a closed pipe
 * cannot raise SIGPIPE. */
void lmsg_alerts_print_lacks(void);

/* In a forked child: forgets the target, and the threads that were using it. */
void lmsg_alerts_after_fork(void);

/* For the fork handlers. */
extern lmsg_mutex lmsg_alerts_lock;

#endif
