/* The last few records of a stream. */
#include "commands/recent.h"

#include "print/print.h"

enum {
    RECENT_COUNT = 5
};

static size_t start_of_last_few(lmsg_slice lines) {
    size_t start = lines.length;
    for (size_t ends = 0; start > 0; start--) {
        if (lines.data[start - 1] == '\n' && ++ends > RECENT_COUNT) {
            break;
        }
    }
    return start;
}

void recent_add(lmsg_buffer *recent, lmsg_slice lines) {
    lmsg_buffer_append_slice(recent, lmsg_slice_after(lines, start_of_last_few(lines)));
    lmsg_buffer_consume(recent, start_of_last_few(lmsg_buffer_slice(recent)));
}

void recent_write_line(lmsg_slice line, lmsg_buffer *out) {
    lmsg_record record;
    if (lmsg_record_parse(line, &record)) {
        lmsg_buffer_append_text(out, "\n    ");
        print_record_text(out, &record);
        out->length -= out->failed ? 0 : 1; /* its line end */
    }
}

void recent_write(const lmsg_buffer *recent, lmsg_buffer *out) {
    lmsg_buffer_append_text(out, recent->length > 0 ? "\n  the last records:" : "");
    for (lmsg_slice rest = lmsg_buffer_slice(recent); rest.length > 0;) {
        recent_write_line(lmsg_slice_split(&rest, '\n'), out);
    }
}
