/* The parts of a stamp that change seldom. The calendar is done here because the C library's takes
 * a lock, which a game that forks could inherit held. */
#include "format/stamp.h"

enum {
    DAY_SECONDS = 24 * 60 * 60,
    SECOND_NS = 1000000000,
    DATE_LENGTH = sizeof "2027-01-02T09:00:00." - 1,
    TIME_LENGTH = sizeof "2027-01-02T09:00:00.123456Z\t" - 1,
};

static bool is_leap(uint64_t year) {
    return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
}

static uint64_t month_length(uint64_t year, uint64_t month) {
    static const uint8_t LENGTHS[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    return LENGTHS[month - 1] + (uint64_t)(month == 2 && is_leap(year));
}

static char *write_part(char *to, uint64_t number, uint32_t digits, char after) {
    to = lmsg_digits_exactly(to, number, digits);
    *to = after;
    return to + 1;
}

static void move_second(lmsg_stamp *stamp, uint64_t second) {
    uint64_t days = second / DAY_SECONDS;
    uint64_t year = 1970;
    uint64_t month = 1;
    for (; days >= 365U + is_leap(year); year++) {
        days -= 365U + is_leap(year);
    }
    for (; days >= month_length(year, month); month++) {
        days -= month_length(year, month);
    }
    char *to = write_part(stamp->lead, year, 4, '-');
    to = write_part(to, month, 2, '-');
    to = write_part(to, days + 1, 2, 'T');
    to = write_part(to, second / 3600 % 24, 2, ':');
    to = write_part(to, second / 60 % 60, 2, ':');
    write_part(to, second % 60, 2, '.');
    stamp->second_ns = second * SECOND_NS;
}

void lmsg_stamp_move_time(lmsg_stamp *stamp, uint64_t unix_ns) {
    unix_ns = unix_ns > INT64_MAX ? 0 : unix_ns; /* before 1970 */
    if (unix_ns - stamp->second_ns >= SECOND_NS) {
        move_second(stamp, unix_ns / SECOND_NS);
    }
    const uint32_t microsecond = (uint32_t)(unix_ns - stamp->second_ns) / 1000;
    const uint64_t six_digits = (lmsg_digits_spread(microsecond) | LMSG_EIGHT_ZEROS) >> 16;
    lmsg_store_bytes(stamp->lead + DATE_LENGTH, six_digits | (uint64_t)('Z' | '\t' << 8) << 48);
    stamp->microsecond_ns = stamp->second_ns + microsecond * UINT64_C(1000);
}

static void keep_seq(lmsg_stamp *stamp, uint64_t seq) {
    const uint64_t steps = LMSG_MAX(seq / LMSG_STAMP_SEQ_STEP, 1);
    if (stamp->seq_base != steps * LMSG_STAMP_SEQ_STEP) {
        stamp->seq_base = steps * LMSG_STAMP_SEQ_STEP;
        stamp->lead_length = (size_t)(lmsg_digits(stamp->lead + TIME_LENGTH, steps) - stamp->lead);
    }
}

char *lmsg_stamp_move_seq(lmsg_stamp *stamp, char *to, uint64_t seq) {
    keep_seq(stamp, seq);
    return lmsg_digits(to + TIME_LENGTH, seq);
}

void lmsg_stamp_init(lmsg_stamp *stamp) {
    *stamp = (lmsg_stamp){.timebase.ns_per_tick = 1};
    move_second(stamp, 0);
    lmsg_stamp_move_time(stamp, 0);
    keep_seq(stamp, 0);
}
