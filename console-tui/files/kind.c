/* Telling what a file holds from its first bytes. */
#include "files/kind.h"

#include "recovery/games.h"
#include "wire/record.h"

enum {
    MAGIC_LENGTH = 16,
    HEADING_LINES = 16, /* a log may have been cut at its front, or given a title */
};

#define MAGIC(bytes, fault) {{bytes, sizeof(bytes) - 1}, fault}
static const struct {
    lmsg_slice magic;
    const char *fault;
} FOREIGN[] = {
    MAGIC("\xff\xfe", "it is in UTF-16 or UTF-32; save it as UTF-8"),
    MAGIC("\xfe\xff", "it is in UTF-16; save it as UTF-8"),
    MAGIC("\x1f\x8b", "it is compressed; unpack it into a pipe, and give - as the file"),
    MAGIC("\x28\xb5\x2f\xfd", "it is compressed; unpack it into a pipe, and give - as the file"),
};

static const char *fault_of(lmsg_slice bytes) {
    for (size_t i = 0; i < LMSG_COUNT_OF(FOREIGN); i++) {
        if (lmsg_slice_starts_with(bytes, FOREIGN[i].magic)) {
            return FOREIGN[i].fault;
        }
    }
    if (memchr(bytes.data, '\0', LMSG_MIN(bytes.length, MAGIC_LENGTH))) {
        return "it is binary or in UTF-16, and neither a log in UTF-8 nor a recorder";
    }
    const lmsg_slice text = lmsg_slice_trim(bytes);
    if (!memchr(bytes.data, '\n', bytes.length) && memchr(text.data, '\r', text.length)) {
        return "its lines end in CR alone; save it with LF or CRLF";
    }
    return nullptr;
}

/* Whether a line starts as a notification or a record does, as far as it goes. */
static bool starts_like_wire(lmsg_slice line, bool is_cut) {
    static const char RECORD[] = "0000-00-00T00:00:00.000000Z\t";
    const lmsg_slice notification = LMSG_SLICE("{\"jsonrpc\"");
    if (!is_cut) {
        lmsg_record record;
        return lmsg_slice_starts_with(line, notification) || lmsg_record_parse(line, &record);
    }
    bool is_record = line.length > strlen("0000-00-00");
    for (size_t i = 0; i < LMSG_MIN(line.length, sizeof RECORD - 1); i++) {
        const bool is_digit = line.data[i] >= '0' && line.data[i] <= '9';
        is_record &= (is_digit ? '0' : line.data[i]) == RECORD[i];
    }
    return is_record ||
           lmsg_slice_starts_with(notification, lmsg_slice_first(line, notification.length));
}

file_start file_start_read(lmsg_slice bytes, bool is_all) {
    const lmsg_slice mark = LMSG_SLICE("\xef\xbb\xbf");
    if (lmsg_is_recorder(bytes)) {
        return (file_start){.kind = FILE_KIND_RECORDER};
    }
    file_start start = {.skipped = lmsg_slice_starts_with(bytes, mark) ? mark.length : 0};
    bytes = lmsg_slice_after(bytes, start.skipped);
    const lmsg_slice text = lmsg_slice_trim(bytes);
    const size_t after_blanks = bytes.length - (size_t)(text.data - bytes.data);
    if (!is_all && !memchr(text.data, '\n', after_blanks)) {
        return start;
    }
    start.fault = fault_of(bytes);
    if (start.fault) {
        return start;
    }
    lmsg_slice rest = {text.data, after_blanks};
    start.kind = FILE_KIND_TEXT;
    for (size_t count = 0; count < HEADING_LINES && rest.length > 0; count++) {
        const bool is_cut = count == 0 && !memchr(rest.data, '\n', rest.length);
        start.kind =
            starts_like_wire(lmsg_slice_split(&rest, '\n'), is_cut) ? FILE_KIND_LOG : start.kind;
    }
    return start;
}
