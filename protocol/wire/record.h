/* Record lines: the nine columns, the time, and a typed body's fields. Reading allocates nothing
 * and stays inside the bytes it is given, and every slice points into them. */
#ifndef LMSG_WIRE_RECORD_H
#define LMSG_WIRE_RECORD_H

#include "base/buffer.h"

enum {
    LMSG_TIME_LENGTH = 27 /* 2027-01-02T09:00:00.123456Z */
};

/* The columns are as on the wire, so still escaped. */
typedef struct lmsg_record {
    lmsg_slice line; /* all of it, without its LF or CRLF */
    lmsg_slice time; /* LMSG_TIME_LENGTH bytes */
    uint64_t seq;
    uint64_t frame;
    lmsg_slice thread;
    uint8_t level; /* below LMSG_LEVEL_COUNT */
    lmsg_slice channel;
    lmsg_slice type;
    lmsg_slice source;
    lmsg_slice body;
} lmsg_record;

/* Takes the first line off a block of lines, and says whether it is a record. `record->line` is set
 * either way. The last line needs no end. This is the fast way to walk a block:
 *
 *     while (block.length > 0) {
 *         if (lmsg_record_take(&block, &record)) { ... }
 *     }
 */
bool lmsg_record_take(lmsg_slice *block, lmsg_record *record);

/* Reads one line, with or without its end. */
static inline bool lmsg_record_parse(lmsg_slice line, lmsg_record *record) {
    return lmsg_record_take(&line, record);
}

/* Whether the body is escaped text rather than fields. */
static inline bool lmsg_record_is_log(const lmsg_record *record) {
    return lmsg_slice_equals(record->type, LMSG_SLICE("Log"));
}

static inline bool lmsg_record_is_command(const lmsg_record *record) {
    return lmsg_slice_equals(record->type, LMSG_SLICE("Command"));
}

/* Whether it counts dropped calls, which no filter or level may hide. */
static inline bool lmsg_record_is_dropped(const lmsg_record *record) {
    return lmsg_slice_equals(record->type, LMSG_SLICE("Dropped"));
}

/* Reads a time column as microseconds since 1970. False if it is not a time. */
bool lmsg_record_time(lmsg_slice time, int64_t *unix_us);

/* Appends a record's line, LF included, for one that no game wrote. Its `line` and `time` are not
 * read, and its other columns must be escaped already. */
void lmsg_record_append(lmsg_buffer *out, const lmsg_record *record, int64_t unix_us);

typedef struct lmsg_record_field {
    lmsg_slice name;
    lmsg_slice value; /* without its quotes, but still escaped */
    bool quoted;      /* so a string, not a number, vector, bool or enum */
} lmsg_record_field;

/* Takes the first `name=value` off a typed record's body. At the end, or where something else
 * stands (the note on a message that was cut), returns false and leaves that in `body`. */
bool lmsg_record_take_field(lmsg_slice *body, lmsg_record_field *field);

/* Finds a typed record's field by its name, in any letter case. */
bool lmsg_record_find_field(const lmsg_record *record, lmsg_slice name, lmsg_record_field *field);

#endif
