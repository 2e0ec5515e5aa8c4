/* The count of frames, and whether one is being served. The game's thread. */
#ifndef LMSG_CONTROL_FRAMES_H
#define LMSG_CONTROL_FRAMES_H

#include <stdint.h>

/* Frames gone by. Unlike a tick that the game supplies, it never steps back. */
uint64_t lmsg_frames_elapsed(void);

/* Makes `frame` the one that records carry. */
void lmsg_frames_advance(uint64_t frame);

/* Goes around serving a frame. False, and no ending is owed, if one is being served already. */
bool lmsg_frames_begin_serving(void);
void lmsg_frames_end_serving(void);
bool lmsg_frames_are_being_served(void);

#endif
