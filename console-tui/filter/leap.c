/* Leaping with vectors of 16 bytes, which any processor has. */
#include "wire/scan.h"

#define LANE_TARGET
#define lane_mask lmsg_lane_mask
typedef lmsg_lane lane;

#include "filter/leap_loop.h"

static const char *leap_narrow(const needles *self, lmsg_slice block) {
    return leap(self, block);
}

needles_leap *needles_narrow_leap(void) {
    return leap_narrow;
}
