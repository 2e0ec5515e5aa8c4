/* A record's time on the local clock. */
#include "print/clock.h"

#include "wire/record.h"

#include <time.h>

static void convert_minute(local_clock *clock, lmsg_slice time) {
    int64_t unix_us = 0;
    const bool is_time = lmsg_record_time(time, &unix_us);
    const time_t seconds = (time_t)(unix_us / 1000000);
    const struct tm *local = is_time ? localtime(&seconds) : nullptr;
    if (!local || strftime(clock->local_minute, sizeof clock->local_minute, "%H:%M", local) == 0) {
        memcpy(clock->local_minute, "--:--", sizeof clock->local_minute);
    }
    memcpy(clock->utc_minute, time.data, sizeof clock->utc_minute);
}

void local_clock_write(local_clock *clock, lmsg_slice time, char *to) {
    if (memcmp(clock->utc_minute, time.data, sizeof clock->utc_minute) != 0) {
        convert_minute(clock, time);
    }
    const size_t minute_length = sizeof clock->local_minute - 1;
    memcpy(to, clock->local_minute, minute_length);
    for (size_t i = 0; i < LOCAL_CLOCK_LENGTH - minute_length; i++) {
        const char byte = time.data[sizeof clock->utc_minute + i];
        to[minute_length + i] = (char)(byte >= '.' && byte <= ':' ? byte : '?');
    }
}
