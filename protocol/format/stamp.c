/* The calendar. The C library's takes a lock, which a game that forks could inherit held. */
#include "format/stamp.h"

enum {
    DAY_SECONDS = 24 * 60 * 60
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

uint64_t lmsg_stamp_enter_second(lmsg_stamp *stamp, uint64_t unix_ns) {
    unix_ns = unix_ns > INT64_MAX ? 0 : unix_ns; /* before 1970 */
    const uint64_t second = unix_ns / LMSG_STAMP_SECOND_NS;
    uint64_t days = second / DAY_SECONDS;
    uint64_t year = 1970;
    uint64_t month = 1;
    for (; days >= 365U + is_leap(year); year++) {
        days -= 365U + is_leap(year);
    }
    for (; days >= month_length(year, month); month++) {
        days -= month_length(year, month);
    }
    char *to = write_part(stamp->date, year, 4, '-');
    to = write_part(to, month, 2, '-');
    to = write_part(to, days + 1, 2, 'T');
    to = write_part(to, second / 3600 % 24, 2, ':');
    to = write_part(to, second / 60 % 60, 2, ':');
    write_part(to, second % 60, 2, '.');
    stamp->second_ns = second * LMSG_STAMP_SECOND_NS;
    return unix_ns - stamp->second_ns;
}

static void keep_lead(lmsg_stamp *stamp, uint64_t lead) {
    stamp->seq_base = lead * LMSG_STAMP_SEQ_STEP;
    stamp->seq_lead_length = (size_t)(lmsg_digits(stamp->seq_lead, lead) - stamp->seq_lead);
}

char *lmsg_stamp_enter_seq(lmsg_stamp *stamp, char *to, uint64_t seq) {
    keep_lead(stamp, LMSG_MAX(seq / LMSG_STAMP_SEQ_STEP, 1));
    return lmsg_digits(to, seq);
}

void lmsg_stamp_init(lmsg_stamp *stamp) {
    *stamp = (lmsg_stamp){.timebase.ns_per_tick = 1};
    lmsg_stamp_enter_second(stamp, 0);
    keep_lead(stamp, 1);
}
