/* Levels and their names. */
#include "base/level.h"

static const char *const names[LMSG_LEVEL_COUNT] = {"trace", "debug", "info",
                                                    "warn",  "error", "fatal"};

const char *lmsg_level_name(uint8_t level) {
    return names[level];
}

bool lmsg_level_parse(lmsg_slice text, uint8_t *level) {
    for (int candidate = 0; candidate < LMSG_LEVEL_COUNT; candidate++) {
        if ((text.length == 1 && text.data[0] == '0' + candidate) ||
            lmsg_slice_equals_blind(text, lmsg_slice_of(names[candidate]))) {
            *level = (uint8_t)candidate;
            return true;
        }
    }
    return false;
}
