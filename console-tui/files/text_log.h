/* Makes record lines of an ordinary text log. A record's seq is its line's number. */
#ifndef MSGCON_FILES_TEXT_LOG_H
#define MSGCON_FILES_TEXT_LOG_H

#include "files/text_lines.h"

typedef struct text_log {
    text_lines lines; /* feed it the log's bytes, and it appends records to `out` */
    lmsg_buffer *out;

    /* The time of lines that start with none. One that does sets it for those that follow. */
    int64_t unix_us;
    bool is_dated; /* some line has done so */

    uint64_t seq;
    lmsg_buffer body;
    int64_t zone_minute; /* the local minute whose distance from UTC is `zone_us` */
    int64_t zone_us;
} text_log;

/* It must not move afterwards. */
void text_log_start(text_log *self, lmsg_buffer *out, int64_t unix_us);

/* Appends a last line that has no end, and frees the memory. */
void text_log_end(text_log *self);

#endif
