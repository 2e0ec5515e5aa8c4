/* The bus: messages wait here for the end of their frame, and are then given to their listeners. */
#ifndef LMSG_CONTROL_BUS_H
#define LMSG_CONTROL_BUS_H

#include "control/types.h"

/* Any thread. Queues a copy, and gives the frame in which it will be delivered. Returns 0 or an
 * error. */
int lmsg_bus_post(lmsg_type *type, const void *message, bool sent, uint64_t *frame);

/* The game's thread. Delivers what is queued, and what its listeners publish. Does nothing inside a
 * listener. */
void lmsg_bus_deliver(void);

/* The game's thread. Delivers the last of this frame's messages; later ones belong to `next`. */
void lmsg_bus_close_frame(uint64_t next);

/* For a fork. */
void lmsg_bus_lock(void);
void lmsg_bus_unlock(void);

#endif
