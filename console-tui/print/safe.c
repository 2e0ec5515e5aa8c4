/* Making any text harmless to a terminal. */
#include "print/safe.h"

#include "text/escape.h"

/* Those that reorder or break a line although they are no control characters. */
static bool steers_text(uint32_t character) {
    return character == 0x061C || character == 0x200E || character == 0x200F ||
           (character >= 0x2028 && character <= 0x202E) ||
           (character >= 0x2066 && character <= 0x206F);
}

static bool is_control(uint32_t character) {
    return character < 0x20 || (character >= 0x7F && character < 0xA0);
}

size_t safe_length(lmsg_slice text) {
    for (lmsg_slice rest = text;;) {
        uint32_t character;
        rest = lmsg_slice_after(rest, lmsg_plain_length(rest));
        const size_t length = rest.length > 0 ? lmsg_utf8_decode(rest, &character) : 0;
        if (length == 0 || is_control(character) || steers_text(character)) {
            return text.length - rest.length;
        }
        rest = lmsg_slice_after(rest, length);
    }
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
        } else if (decoded > 0 && steers_text(character)) {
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
    if (LMSG_LIKELY(lmsg_plain_length(column) == column.length)) {
        lmsg_buffer_append_slice(out, column);
        return;
    }
    lmsg_buffer text = {0};
    lmsg_unescape(&text, column);
    safe_append(out, lmsg_buffer_slice(&text));
    out->failed |= text.failed;
    lmsg_buffer_free(&text);
}
