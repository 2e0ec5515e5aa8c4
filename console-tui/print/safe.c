/* Making any text harmless to a terminal. */
#include "print/safe.h"

#include "text/escape.h"
#include "text/scan.h"

size_t safe_length(lmsg_slice text) {
    size_t length = lmsg_plain_length(text);
    while (length < text.length && text.data[length] == '\\') {
        length += 1 + lmsg_plain_length(lmsg_slice_after(text, length + 1));
    }
    return length;
}

static void append(lmsg_buffer *out, lmsg_slice text, bool keeps_lines) {
    for (;;) {
        const size_t safe = safe_length(text);
        lmsg_buffer_append(out, text.data, safe);
        text = lmsg_slice_after(text, safe);
        if (text.length == 0) {
            return;
        }
        uint32_t character = 0;
        const size_t decoded = lmsg_utf8_decode(text, &character);
        const lmsg_slice unsafe = lmsg_slice_first(text, LMSG_MAX(decoded, 1));
        if (keeps_lines && (character == '\n' || character == '\t')) {
            lmsg_buffer_append_slice(out, unsafe);
        } else if (decoded > 0 && lmsg_steers_text(character)) {
            lmsg_buffer_printf(out, "\\u%04x", (unsigned)character);
        } else {
            lmsg_escape(out, unsafe);
        }
        text = lmsg_slice_after(text, unsafe.length);
    }
}

void safe_append(lmsg_buffer *out, lmsg_slice text) {
    append(out, text, false);
}

void safe_append_lines(lmsg_buffer *out, lmsg_slice text) {
    append(out, text, true);
}

void safe_append_escaped(lmsg_buffer *out, lmsg_slice column) {
    for (;;) {
        column = lmsg_scan_onto(out, column, '\\');
        if (LMSG_LIKELY(column.length == 0)) {
            return;
        }
        if (!lmsg_starts_with_short_escape(column)) {
            break;
        }
        /* One that stands for a control character is spelt the same here. */
        const size_t skipped = column.data[1] == '\\' || column.data[1] == '"';
        lmsg_buffer_append(out, column.data + skipped, 2 - skipped);
        column = lmsg_slice_after(column, 2);
    }
    lmsg_buffer text = {};
    lmsg_unescape(&text, column);
    safe_append(out, lmsg_buffer_slice(&text));
    out->failed |= text.failed;
    lmsg_buffer_free(&text);
}
