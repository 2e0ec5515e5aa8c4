/* Levels and their names. The numbers are those of LMSG_LEVEL_TRACE and the rest in <lmsg.h>. */
#ifndef LMSG_BASE_LEVEL_H
#define LMSG_BASE_LEVEL_H

#include "base/slice.h"

enum {
    LMSG_LEVEL_COUNT = 6
};

/* For errors: "... is not a level; use " LMSG_LEVEL_CHOICES. */
#define LMSG_LEVEL_CHOICES "trace, debug, info, warn, error, fatal or 0 to 5"

/* "trace" to "fatal". The level must be below LMSG_LEVEL_COUNT. */
const char *lmsg_level_name(uint8_t level);

/* Reads a level's number, or its name in any letter case. */
bool lmsg_level_parse(lmsg_slice text, uint8_t *level);

#endif
