/* A record's first two columns, its time and its number. Both change mostly in their last digits,
 * so the text before those is kept. */
#ifndef LMSG_FORMAT_STAMP_H
#define LMSG_FORMAT_STAMP_H

#include "format/digits.h"
#include "recorder/layout.h"

#include <math.h>

enum {
    LMSG_STAMP_ROOM = 64,
    LMSG_STAMP_DATE_LENGTH = sizeof "2027-01-02T09:00:00." - 1,
    LMSG_STAMP_SECOND_NS = 1000000000,
    LMSG_STAMP_SEQ_STEP = 10000,
};

typedef struct lmsg_stamp {
    lmsg_timebase timebase;
    uint64_t second_ns; /* when the second in `date` began */
    char date[LMSG_DIGITS_ROOM];
    uint64_t seq_base; /* the number that has all but its last four digits in `seq_lead` */
    size_t seq_lead_length;
    char seq_lead[LMSG_DIGITS_ROOM];
} lmsg_stamp;

void lmsg_stamp_init(lmsg_stamp *stamp);

/* The slow halves of lmsg_stamp_write. */
uint64_t lmsg_stamp_enter_second(lmsg_stamp *stamp, uint64_t unix_ns);
char *lmsg_stamp_enter_seq(lmsg_stamp *stamp, char *to, uint64_t seq);

static inline char *lmsg_stamp_write_time(lmsg_stamp *stamp, char *to, uint64_t ticks) {
    const double passed =
        (double)(int64_t)(ticks - stamp->timebase.ticks) * stamp->timebase.ns_per_tick;
    const bool is_sane = fabs(passed) < 0x1p62; /* a file's numbers may be any */
    const uint64_t unix_ns =
        (uint64_t)stamp->timebase.unix_ns + (uint64_t)(is_sane ? (int64_t)passed : 0);
    uint64_t within = unix_ns - stamp->second_ns;
    if (LMSG_UNLIKELY(within >= LMSG_STAMP_SECOND_NS)) {
        within = lmsg_stamp_enter_second(stamp, unix_ns);
    }
    const uint64_t microseconds = (lmsg_digits_spread((uint32_t)within / 1000) | LMSG_EIGHT_ZEROS);
    memcpy(to, stamp->date, sizeof stamp->date);
    lmsg_store_bytes(to + LMSG_STAMP_DATE_LENGTH,
                     microseconds >> 16 | (uint64_t)'Z' << 48 | (uint64_t)'\t' << 56);
    return to + LMSG_STAMP_DATE_LENGTH + 8;
}

/* Writes the time, a tab and the number into LMSG_STAMP_ROOM bytes, and returns the end. */
static LMSG_ALWAYS_INLINE char *lmsg_stamp_write(lmsg_stamp *stamp, char *to, uint64_t ticks,
                                                 uint64_t seq) {
    to = lmsg_stamp_write_time(stamp, to, ticks);
    if (LMSG_UNLIKELY(seq < stamp->seq_base || seq - stamp->seq_base >= LMSG_STAMP_SEQ_STEP)) {
        return lmsg_stamp_enter_seq(stamp, to, seq);
    }
    const uint64_t last_four = lmsg_four_digits[seq - stamp->seq_base] | LMSG_EIGHT_ZEROS;
    memcpy(to, stamp->seq_lead, sizeof stamp->seq_lead);
    lmsg_store_bytes(to + stamp->seq_lead_length, last_four);
    return to + stamp->seq_lead_length + 4;
}

#endif
