/* What starting and stopping libmsg means to commands, variables and the bus. */
#ifndef LMSG_CONTROL_LIFETIME_H
#define LMSG_CONTROL_LIFETIME_H

#include <stdint.h>

/* In lmsg_start, before any client can connect. A budget of 0 means the default. */
void lmsg_control_start(uint32_t frame_budget_us);

/* In lmsg_stop, on the thread that called it, while records and marks still flow. Finishes the
 * request whose handler is ending the game, and fails those that are waiting. */
void lmsg_control_stop(void);

/* Around a fork: takes and releases the locks that a child could otherwise find held. */
void lmsg_control_before_fork(void);
void lmsg_control_after_fork(void);

#endif
