/* Decides which client's command runs next, and on which thread. */
#ifndef LMSG_CONTROL_SCHEDULE_H
#define LMSG_CONTROL_SCHEDULE_H

#include <stdint.h>

/* The game's thread. Gives the clients a command each in turn until the steady clock reaches
 * `until_ns`, and then only those that are due in this very frame. */
void lmsg_schedule_serve(uint64_t until_ns);

/* libmsg's thread. Ends the requests that need no game: listings, turns and those that are overdue.
 * Returns when it should be called again, on the steady clock, or UINT64_MAX. */
uint64_t lmsg_schedule_assist(uint64_t now_ns);

/* Takes requests again, or ends all that there are and any that still come. */
void lmsg_schedule_start(void);
void lmsg_schedule_stop(void);

#endif
