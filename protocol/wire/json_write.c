/* Writing JSON. cJSON is of no use here: it is too slow for a stream, and rounds large integers. */
#include "wire/json.h"

#include "format/digits.h"
#include "text/escape.h"
#include "text/scan.h"

static void write_escape(lmsg_buffer *out, uint8_t code) {
    static const char names[] = {
        ['"'] = '"', ['\\'] = '\\', ['\n'] = 'n', ['\r'] = 'r', ['\t'] = 't'};
    static const char digits[] = "0123456789abcdef";
    if (code < sizeof names && names[code]) {
        const char escape[] = {'\\', names[code]};
        lmsg_buffer_append(out, escape, sizeof escape);
    } else {
        const char escape[] = {'\\', 'u', '0', '0', digits[code >> 4], digits[code & 15]};
        lmsg_buffer_append(out, escape, sizeof escape);
    }
}

/* Writes the first character of `text`, which is not plain, and returns its size there. */
static size_t write_special(lmsg_buffer *out, lmsg_slice text) {
    uint32_t character = (uint8_t)text.data[0];
    const size_t size = character < 0x80 ? 1 : lmsg_utf8_decode(text, &character);
    if (size == 0) {
        lmsg_buffer_append_text(out, "\xef\xbf\xbd");
        return 1;
    }
    if (character < 0x80 || lmsg_is_control(character)) {
        write_escape(out, (uint8_t)character);
    } else {
        lmsg_buffer_append(out, text.data, size);
    }
    return size;
}

void lmsg_json_write_characters(lmsg_buffer *out, lmsg_slice text) {
    while ((text = lmsg_scan_onto(out, text, '"')).length > 0) {
        text = lmsg_slice_after(text, write_special(out, text));
    }
}

void lmsg_json_write_string(lmsg_buffer *out, lmsg_slice text) {
    lmsg_buffer_append_char(out, '"');
    lmsg_json_write_characters(out, text);
    lmsg_buffer_append_char(out, '"');
}

void lmsg_json_write_comma(lmsg_buffer *out) {
    if (out->length > 0 && out->data[out->length - 1] != '{' && out->data[out->length - 1] != '[') {
        lmsg_buffer_append_char(out, ',');
    }
}

void lmsg_json_write_key(lmsg_buffer *out, const char *name) {
    lmsg_json_write_comma(out);
    lmsg_buffer_append_char(out, '"');
    lmsg_buffer_append_text(out, name);
    lmsg_buffer_append_text(out, "\":");
}

void lmsg_json_write_u64(lmsg_buffer *out, uint64_t number) {
    char *end = lmsg_buffer_reserve(out, LMSG_DIGITS_ROOM);
    if (end) {
        out->length += (size_t)(lmsg_digits(end, number) - end);
    }
}

void lmsg_json_write_i64(lmsg_buffer *out, int64_t number) {
    if (number < 0) {
        lmsg_buffer_append_char(out, '-');
    }
    lmsg_json_write_u64(out, number < 0 ? 0 - (uint64_t)number : (uint64_t)number);
}

void lmsg_json_write_value(lmsg_buffer *out, lmsg_json value) {
    const size_t start = out->length;
    lmsg_buffer_append_slice(out, value.text.length ? value.text : LMSG_SLICE("null"));
    /* In checked text these stand only between tokens. */
    for (size_t i = start; i < out->length; i++) {
        if ((uint8_t)out->data[i] < ' ') {
            out->data[i] = ' ';
        }
    }
}

void lmsg_json_put_string(lmsg_buffer *out, const char *name, lmsg_slice text) {
    lmsg_json_write_key(out, name);
    lmsg_json_write_string(out, text);
}

void lmsg_json_put_u64(lmsg_buffer *out, const char *name, uint64_t number) {
    lmsg_json_write_key(out, name);
    lmsg_json_write_u64(out, number);
}

void lmsg_json_put_bool(lmsg_buffer *out, const char *name, bool truth) {
    lmsg_json_write_key(out, name);
    lmsg_buffer_append_text(out, truth ? "true" : "false");
}
