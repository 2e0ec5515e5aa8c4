/* The count of frames, and whether one is being served. */
#include "control/frames.h"

#include "log/log.h"

#include <lmsg.h>

static uint64_t elapsed;
static bool serving;

uint64_t lmsg_current_frame(void) {
    return lmsg_log_frame();
}

uint64_t lmsg_frames_elapsed(void) {
    return elapsed;
}

void lmsg_frames_advance(uint64_t frame) {
    const uint64_t current = lmsg_log_frame();
    elapsed += frame >= current ? frame - current : 1;
    LMSG_STORE_(uint64_t, &lmsg_now_.frame, frame, RELAXED);
}

bool lmsg_frames_begin_serving(void) {
    const bool free = !serving;
    serving = true;
    return free;
}

void lmsg_frames_end_serving(void) {
    serving = false;
}

bool lmsg_frames_are_being_served(void) {
    return serving;
}
