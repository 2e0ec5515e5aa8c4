/* Making record lines of an ordinary text log. */
#include "files/text_log.h"

#include "files/text_tags.h"
#include "text/escape.h"
#include "wire/record.h"

#include <time.h>

enum {
    SECONDS_END = 19, /* 2027-01-02 09:00:00 */
    US_PER_MINUTE = 60 * 1000 * 1000,
};

static bool is_digit(lmsg_slice text, size_t at) {
    return at < text.length && text.data[at] >= '0' && text.data[at] <= '9';
}

/* How far the local clock is ahead of UTC when it reads `local_us`. */
static int64_t local_zone_us(text_log *self, int64_t local_us) {
    const int64_t minute = local_us / US_PER_MINUTE;
    if (minute != self->zone_minute) {
        const time_t reading = (time_t)(minute * 60);
        const struct tm *parts = gmtime(&reading);
        struct tm local = parts ? *parts : (struct tm){};
        local.tm_isdst = -1;
        self->zone_minute = minute;
        self->zone_us = parts ? ((int64_t)reading - (int64_t)mktime(&local)) * 1000000 : 0;
    }
    return self->zone_us;
}

/* Reads "Z", "+0100" or "-05:00". */
static bool read_zone(lmsg_slice text, int64_t *zone_us) {
    uint64_t hours;
    uint64_t minutes;
    *zone_us = 0;
    if (text.length < 5 || (text.data[0] != '+' && text.data[0] != '-')) {
        return lmsg_slice_starts_with(text, LMSG_SLICE("Z"));
    }
    const lmsg_slice after_hours = lmsg_slice_after(text, text.data[3] == ':' ? 4 : 3);
    if (!lmsg_slice_to_u64((lmsg_slice){text.data + 1, 2}, &hours) ||
        !lmsg_slice_to_u64(lmsg_slice_first(after_hours, 2), &minutes)) {
        return false;
    }
    *zone_us = (text.data[0] == '-' ? -1 : 1) * (int64_t)(hours * 60 + minutes) * US_PER_MINUTE;
    return true;
}

/* The bytes of the character at `at`: a separator may be a no-break space or a typeset dash. */
static size_t separator_length(lmsg_slice text, size_t at) {
    size_t length = 1;
    while (at + length < text.length && lmsg_utf8_is_continuation(text.data[at + length])) {
        length++;
    }
    return length;
}

/* Reads a date that starts with its year, and a time. With no zone it is local. */
static bool read_time(text_log *self, lmsg_slice line) {
    line = lmsg_slice_after(line, lmsg_slice_starts_with(line, LMSG_SLICE("[")));
    if (line.length < SECONDS_END || !is_digit(line, 3) || is_digit(line, 4)) {
        return false;
    }
    char time[] = "0000-00-00T00:00:00.000000Z";
    for (size_t i = 0; i < SECONDS_END; i++) {
        if (is_digit(line, i) != (time[i] == '0')) {
            return false;
        }
        if (time[i] == '0') {
            time[i] = line.data[i];
        } else {
            line = lmsg_slice_after(line, separator_length(line, i) - 1);
        }
    }
    size_t at = SECONDS_END;
    if (is_digit(line, at + 1) &&
        (line.data[at] == '.' || line.data[at] == ',' || line.data[at] == ':')) {
        while (is_digit(line, ++at)) {
            time[at < LMSG_TIME_LENGTH - 1 ? at : LMSG_TIME_LENGTH] = line.data[at];
        }
    }
    int64_t clock_us;
    int64_t zone_us;
    if (!lmsg_record_time((lmsg_slice){time, LMSG_TIME_LENGTH}, &clock_us)) {
        return false;
    }
    const bool has_zone = read_zone(lmsg_slice_after(line, at), &zone_us);
    self->unix_us = clock_us - (has_zone ? zone_us : local_zone_us(self, clock_us));
    return true;
}

static void append_record(lmsg_slice line, void *user) {
    text_log *self = user;
    const text_tags tags = text_tags_read(line);
    self->is_dated |= read_time(self, line);
    lmsg_buffer_clear(&self->body);
    lmsg_escape(&self->body, line);
    const lmsg_record record = {
        .seq = ++self->seq,
        .thread = LMSG_SLICE("main"),
        .level = tags.level,
        .channel = tags.channel,
        .type = LMSG_SLICE("Log"),
        .source = LMSG_SLICE("-"),
        .body = lmsg_buffer_slice(&self->body),
    };
    lmsg_record_append(self->out, &record, self->unix_us);
    self->out->failed |= self->body.failed || self->lines.line.failed;
}

void text_log_start(text_log *self, lmsg_buffer *out, int64_t unix_us) {
    *self = (text_log){
        .lines = {.on_line = append_record, .user = self},
        .out = out,
        .unix_us = unix_us,
        .zone_minute = INT64_MIN,
    };
}

void text_log_end(text_log *self) {
    text_lines_end(&self->lines);
    lmsg_buffer_free(&self->body);
}
