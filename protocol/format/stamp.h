/* A record's first two columns, its time and its number. In a flood only the number's last digits
 * change from line to line, so the text before those is kept. */
#ifndef LMSG_FORMAT_STAMP_H
#define LMSG_FORMAT_STAMP_H

#include "format/digits.h"
#include "recorder/layout.h"

#include <math.h>

enum {
    LMSG_STAMP_ROOM = 64,
    LMSG_STAMP_LEAD_LIMIT = 48,
    LMSG_STAMP_SEQ_STEP = 10000,
};

typedef struct lmsg_stamp {
    lmsg_timebase timebase;
    uint64_t second_ns;      /* when the second in `lead` began */
    uint64_t microsecond_ns; /* and its microsecond */
    uint64_t seq_base;       /* the first number that has the digits in `lead` */
    size_t lead_length;
    char lead[LMSG_STAMP_ROOM]; /* the time, a tab, and the number but for its last four digits */
} lmsg_stamp;

void lmsg_stamp_init(lmsg_stamp *stamp);

/* The slow halves of lmsg_stamp_write. */
void lmsg_stamp_move_time(lmsg_stamp *stamp, uint64_t unix_ns);
char *lmsg_stamp_move_seq(lmsg_stamp *stamp, char *to, uint64_t seq);

static inline uint64_t lmsg_stamp_unix_ns(const lmsg_timebase *timebase, uint64_t ticks) {
    const double passed = (double)(int64_t)(ticks - timebase->ticks) * timebase->ns_per_tick;
    if (LMSG_UNLIKELY(!(fabs(passed) < 0x1p62))) { /* a file's numbers may be any */
        return 0;
    }
    return (uint64_t)timebase->unix_ns + (uint64_t)(int64_t)passed;
}

/* Writes the time, a tab and the number into LMSG_STAMP_ROOM bytes, and returns the end. */
static LMSG_ALWAYS_INLINE char *lmsg_stamp_write(lmsg_stamp *stamp, char *to, uint64_t ticks,
                                                 uint64_t seq) {
    const uint64_t unix_ns = lmsg_stamp_unix_ns(&stamp->timebase, ticks);
    if (LMSG_UNLIKELY(unix_ns - stamp->microsecond_ns >= 1000)) {
        lmsg_stamp_move_time(stamp, unix_ns);
    }
    memcpy(to, stamp->lead, LMSG_STAMP_LEAD_LIMIT);
    if (LMSG_UNLIKELY(seq < stamp->seq_base || seq - stamp->seq_base >= LMSG_STAMP_SEQ_STEP)) {
        return lmsg_stamp_move_seq(stamp, to, seq);
    }
    to += stamp->lead_length;
    lmsg_store_bytes(to, lmsg_four_digits[seq - stamp->seq_base] | LMSG_EIGHT_ZEROS);
    return to + 4;
}

#endif
