/* Cutting a stream into lines. Each byte is searched once, however the stream arrives. */
#include "wire/lines.h"

char *lmsg_lines_room(lmsg_lines *lines, size_t size) {
    lmsg_buffer_consume(&lines->bytes, lines->taken);
    lines->taken = 0;
    return lmsg_buffer_reserve(&lines->bytes, size);
}

void lmsg_lines_add(lmsg_lines *lines, size_t count) {
    lines->bytes.length += count;
    if (lines->skipping) {
        const lmsg_slice waiting = lmsg_lines_waiting(lines);
        const char *end = memchr(waiting.data, '\n', waiting.length);
        lmsg_lines_skip(lines, end ? (size_t)(end - waiting.data) + 1 : waiting.length);
        lines->skipping = !end;
    }
}

lmsg_lines_status lmsg_lines_next(lmsg_lines *lines, lmsg_slice *line) {
    const lmsg_slice waiting = lmsg_lines_waiting(lines);
    const char *end =
        memchr(waiting.data + lines->searched, '\n', waiting.length - lines->searched);
    const size_t length = end ? (size_t)(end - waiting.data) : waiting.length;
    const lmsg_slice found = {waiting.data, length - (length && waiting.data[length - 1] == '\r')};
    if (!end && found.length <= lines->limit) {
        lines->searched = length;
        return LMSG_LINES_NONE;
    }
    lmsg_lines_skip(lines, length + (end != nullptr));
    lines->skipping = !end;
    *line = found;
    return found.length <= lines->limit ? LMSG_LINES_LINE : LMSG_LINES_TOO_LONG;
}

lmsg_slice lmsg_lines_waiting(const lmsg_lines *lines) {
    return lmsg_slice_after(lmsg_buffer_slice(&lines->bytes), lines->taken);
}

void lmsg_lines_skip(lmsg_lines *lines, size_t count) {
    lines->taken += count;
    lines->searched -= LMSG_MIN(count, lines->searched);
}

void lmsg_lines_free(lmsg_lines *lines) {
    lmsg_buffer_free(&lines->bytes);
    *lines = (lmsg_lines){.limit = lines->limit};
}
