/* Reads a config file, as editors save it, into lines. */
#include "control/config_file.h"

#include "base/bounds.h"

#include <errno.h>
#include <lmsg.h>
#include <stdio.h>

enum {
    FILE_LIMIT = 64 * LMSG_MIB,
    READ_SIZE = 64 * LMSG_KIB,
};

/* Returns 0 or an errno value. */
static int read_all(const char *path, lmsg_buffer *text) {
    FILE *file = fopen(path, "rb");
    if (!file) {
        return errno;
    }
    size_t got = READ_SIZE;
    for (char *room; got == READ_SIZE && text->length <= FILE_LIMIT &&
                     (room = lmsg_buffer_reserve(text, READ_SIZE));) {
        got = fread(room, 1, READ_SIZE, file);
        text->length += got;
    }
    const int cause = ferror(file) ? errno : 0;
    fclose(file);
    return cause;
}

/* Null, or why the bytes are no config file. */
static const char *fault_of(lmsg_slice text) {
    if (text.length > FILE_LIMIT) {
        return "it is larger than 64 MiB";
    }
    if (lmsg_slice_starts_with(text, LMSG_SLICE("\xFF\xFE")) ||
        lmsg_slice_starts_with(text, LMSG_SLICE("\xFE\xFF"))) {
        return "it is UTF-16 or UTF-32; save it as UTF-8";
    }
    return memchr(text.data, '\0', text.length)
               ? "it holds zero bytes, so it is UTF-16 or not text; save it as UTF-8"
               : nullptr;
}

/* Drops byte order marks that open a line, and ends each line, by LF, CRLF or CR, with a zero. */
static void split_lines(lmsg_buffer *text) {
    const lmsg_slice mark = LMSG_SLICE("\xEF\xBB\xBF");
    size_t length = 0;
    for (lmsg_slice rest = lmsg_buffer_slice(text); rest.length > 0;) {
        if ((length == 0 || text->data[length - 1] == '\0') && lmsg_slice_starts_with(rest, mark)) {
            rest = lmsg_slice_after(rest, mark.length);
            continue;
        }
        const char c = rest.data[0];
        rest = lmsg_slice_after(rest, lmsg_slice_starts_with(rest, LMSG_SLICE("\r\n")) ? 2 : 1);
        text->data[length++] = (char)(c == '\n' || c == '\r' ? '\0' : c);
    }
    text->length = length;
    lmsg_buffer_append_char(text, '\0');
}

int lmsg_config_file_read(const char *path, lmsg_buffer *lines, lmsg_buffer *error) {
    const int cause = read_all(path, lines);
    if (cause != 0) {
        lmsg_buffer_printf(error, "cannot read %s: %s", path, strerror(cause));
        return cause == ENOENT ? LMSG_ERROR_NOT_FOUND : LMSG_ERROR_SYSTEM;
    }
    const char *fault = fault_of(lmsg_buffer_slice(lines));
    if (fault) {
        lmsg_buffer_printf(error, "cannot run %s: %s", path, fault);
        return LMSG_ERROR_INVALID;
    }
    split_lines(lines);
    return lines->failed ? LMSG_ERROR_MEMORY : 0;
}
