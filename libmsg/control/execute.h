/* Runs a call's commands, one at a time. */
#ifndef LMSG_CONTROL_EXECUTE_H
#define LMSG_CONTROL_EXECUTE_H

#include "control/call.h"

typedef enum lmsg_step {
    LMSG_STEP_MORE,     /* it may go on at once */
    LMSG_STEP_WAITING,  /* the game's thread may go on with it once call->resume_at has come */
    LMSG_STEP_DEFERRED, /* hands off until caller->finished, which may have been called already */
    LMSG_STEP_OVER,
} lmsg_step;

/* Writes the Command record. False if it was dropped. The call's text must be terminated. */
bool lmsg_execute_announce(lmsg_call *call, uint32_t client);

/* Runs the next command; off the game's thread, only if that is a listing. */
lmsg_step lmsg_execute_next(lmsg_call *call, bool on_game_thread);

/* Whether a request's text is short and all listings, which any thread may run. `words` is scratch.
 */
bool lmsg_execute_is_listing(lmsg_slice text, bool packed, lmsg_words *words);

/* Reads a line to its end for the sake of its faults. False, with the cause, if it has one. */
bool lmsg_execute_check(lmsg_slice line, size_t position, lmsg_buffer *error);

#endif
