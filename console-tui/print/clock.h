/* A record's time on the local clock. For the main thread. */
#ifndef MSGCON_PRINT_CLOCK_H
#define MSGCON_PRINT_CLOCK_H

#include "base/slice.h"

enum {
    LOCAL_CLOCK_LENGTH = 12 /* 09:00:00.123 */
};

/* Remembers the last minute that it converted. A zeroed one is ready. */
typedef struct local_clock {
    char utc_minute[16];
    char local_minute[6];
} local_clock;

/* Writes LOCAL_CLOCK_LENGTH bytes for a record's time column, with no terminator. They are safe for
 * a terminal whatever the column holds. */
void local_clock_write(local_clock *clock, lmsg_slice time, char *to);

#endif
