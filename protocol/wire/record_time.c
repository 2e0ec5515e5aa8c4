/* A record's time as a number and back, and writing a line for a record that no game wrote. */
#include "wire/record.h"

#include "format/value.h"

enum {
    US_PER_SECOND = 1000000,
    SECONDS_PER_DAY = 86400,
    LAST_YEAR = 9999,
};

typedef enum time_part {
    YEAR,
    MONTH,
    DAY,
    HOUR,
    MINUTE,
    SECOND,
    MICROSECOND,
    PART_COUNT,
} time_part;

static const char SHAPE[] = "0000-00-00T00:00:00.000000Z";
static const uint8_t STARTS[PART_COUNT] = {0, 5, 8, 11, 14, 17, 20};
static const uint8_t WIDTHS[PART_COUNT] = {4, 2, 2, 2, 2, 2, 6};

/* Days from 1970 to the first of a month. Counting years from March puts the leap day last. */
static int64_t days_before(int64_t year, int64_t month) {
    const int64_t years = year + 400 - (month <= 2);
    const int64_t months = (month + 9) % 12;
    return years * 365 + years / 4 - years / 100 + years / 400 + (months * 153 + 2) / 5 - 865565;
}

bool lmsg_record_time(lmsg_slice time, int64_t *unix_us) {
    if (time.length != LMSG_TIME_LENGTH) {
        return false;
    }
    int64_t parts[PART_COUNT];
    bool sound = true;
#pragma GCC unroll 7
    for (size_t part = 0; part < PART_COUNT; part++) {
        const size_t end = (size_t)STARTS[part] + WIDTHS[part];
        parts[part] = 0;
#pragma GCC unroll 6
        for (size_t at = STARTS[part]; at < end; at++) {
            const uint8_t digit = (uint8_t)(time.data[at] - '0');
            sound &= digit <= 9;
            parts[part] = parts[part] * 10 + digit;
        }
        sound &= time.data[end] == SHAPE[end];
    }
    if (!sound || parts[MONTH] < 1 || parts[MONTH] > 12 || parts[DAY] < 1 || parts[DAY] > 31 ||
        parts[HOUR] > 23 || parts[MINUTE] > 59 || parts[SECOND] > 60) {
        return false;
    }
    const int64_t days = days_before(parts[YEAR], parts[MONTH]) + parts[DAY] - 1;
    const int64_t seconds = ((days * 24 + parts[HOUR]) * 60 + parts[MINUTE]) * 60 + parts[SECOND];
    *unix_us = seconds * US_PER_SECOND + parts[MICROSECOND];
    return true;
}

static void append_time(lmsg_buffer *out, int64_t unix_us) {
    const int64_t end_us = days_before(LAST_YEAR + 1, 1) * SECONDS_PER_DAY * US_PER_SECOND;
    const int64_t us = LMSG_MIN(LMSG_MAX(unix_us, 0), end_us - 1);
    const int64_t seconds = us / US_PER_SECOND;
    const int64_t days = seconds / SECONDS_PER_DAY;
    int64_t months = 1970 * 12 + days * 4800 / 146097 + 1; /* never too early */
    while (days_before(months / 12, months % 12 + 1) > days) {
        months--;
    }
    int64_t parts[PART_COUNT] = {
        [YEAR] = months / 12,
        [MONTH] = months % 12 + 1,
        [DAY] = days - days_before(months / 12, months % 12 + 1) + 1,
        [HOUR] = seconds / 3600 % 24,
        [MINUTE] = seconds / 60 % 60,
        [SECOND] = seconds % 60,
        [MICROSECOND] = us % US_PER_SECOND,
    };
    char text[sizeof SHAPE];
    memcpy(text, SHAPE, sizeof text);
    for (size_t part = 0; part < PART_COUNT; part++) {
        for (size_t digit = WIDTHS[part]; digit-- > 0; parts[part] /= 10) {
            text[STARTS[part] + digit] = (char)('0' + parts[part] % 10);
        }
    }
    lmsg_buffer_append(out, text, LMSG_TIME_LENGTH);
}

void lmsg_record_append(lmsg_buffer *out, const lmsg_record *record, int64_t unix_us) {
    const char level = (char)('0' + record->level);
    const lmsg_slice texts[] = {record->thread, {&level, 1},    record->channel,
                                record->type,   record->source, record->body};
    append_time(out, unix_us);
    lmsg_buffer_append_char(out, '\t');
    lmsg_value_write_unsigned(out, record->seq);
    lmsg_buffer_append_char(out, '\t');
    lmsg_value_write_unsigned(out, record->frame);
    for (size_t i = 0; i < LMSG_COUNT_OF(texts); i++) {
        lmsg_buffer_append_char(out, '\t');
        lmsg_buffer_append_slice(out, texts[i]);
    }
    lmsg_buffer_append_char(out, '\n');
}
