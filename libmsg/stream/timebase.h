/* Keeps ticks in step with the system's clock, by measuring their rate again and again. */
#ifndef LMSG_STREAM_TIMEBASE_H
#define LMSG_STREAM_TIMEBASE_H

#include "log/ticks.h"
#include "recorder/layout.h"

typedef struct lmsg_calibration {
    lmsg_timebase timebase;
    lmsg_instant last;
    uint64_t due_ns;
} lmsg_calibration;

/* Once the clock has been chosen. */
void lmsg_calibration_start(lmsg_calibration *calibration);

/* Measures if it is time to, and says whether it did. */
bool lmsg_calibration_update(lmsg_calibration *calibration, uint64_t steady_ns);

#endif
