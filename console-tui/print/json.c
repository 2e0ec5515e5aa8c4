/* A record as one line of JSON. */
#include "print/styles.h"

#include "text/escape.h"
#include "text/scan.h"
#include "wire/json.h"

static LMSG_ALWAYS_INLINE void append_literal(lmsg_buffer *out, const char *text) {
    lmsg_buffer_append(out, text, strlen(text));
}

/* The inside of a JSON string, for text that is escaped as on the wire. */
static void append_unescaped(lmsg_buffer *scratch, lmsg_buffer *out, lmsg_slice text) {
    for (;;) {
        text = lmsg_scan_onto(out, text, '"');
        if (LMSG_LIKELY(text.length == 0)) {
            return;
        }
        const bool is_quote = text.data[0] == '"';
        if (!is_quote && !lmsg_starts_with_short_escape(text)) {
            break;
        }
        /* JSON spells the short escapes as the wire does. */
        lmsg_buffer_append(out, is_quote ? "\\\"" : text.data, 2);
        text = lmsg_slice_after(text, is_quote ? 1 : 2);
    }
    lmsg_buffer_clear(scratch);
    lmsg_unescape(scratch, text);
    lmsg_json_write_characters(out, lmsg_buffer_slice(scratch));
    out->failed |= scratch->failed;
}

/* A number keeps its digits. Whatever JSON has no word for (an enum, inf, nan) is a string. */
static void append_element(lmsg_buffer *out, lmsg_slice element) {
    if (lmsg_json_is_number(element) || lmsg_slice_is(element, "true") ||
        lmsg_slice_is(element, "false")) {
        lmsg_buffer_append_slice(out, element);
    } else {
        lmsg_json_write_string(out, element);
    }
}

static void append_value(lmsg_buffer *scratch, lmsg_buffer *out, const lmsg_record_field *field) {
    lmsg_slice rest = field->value;
    if (field->quoted) {
        lmsg_buffer_append_char(out, '"');
        append_unescaped(scratch, out, rest);
        lmsg_buffer_append_char(out, '"');
    } else if (!memchr(rest.data, ',', rest.length)) {
        append_element(out, rest);
    } else {
        for (char before = '['; rest.length > 0; before = ',') {
            lmsg_buffer_append_char(out, before);
            append_element(out, lmsg_slice_split(&rest, ','));
        }
        lmsg_buffer_append_char(out, ']');
    }
}

static void append_typed_body(lmsg_buffer *scratch, lmsg_buffer *out, lmsg_slice body) {
    lmsg_json_write_characters(out, body);
    append_literal(out, "\",\"fields\":{");
    for (lmsg_record_field field; lmsg_record_take_field(&body, &field);) {
        lmsg_json_write_comma(out);
        lmsg_json_write_string(out, field.name);
        lmsg_buffer_append_char(out, ':');
        append_value(scratch, out, &field);
    }
    append_literal(out, "}}\n");
}

void json_style_append(lmsg_buffer *scratch, lmsg_buffer *out, const lmsg_record *record) {
    append_literal(out, "{\"time\":\"");
    append_unescaped(scratch, out, record->time);
    append_literal(out, "\",\"seq\":");
    lmsg_json_write_u64(out, record->seq);
    append_literal(out, ",\"frame\":");
    lmsg_json_write_u64(out, record->frame);
    append_literal(out, ",\"thread\":\"");
    append_unescaped(scratch, out, record->thread);
    append_literal(out, "\",\"level\":");
    lmsg_buffer_append_char(out, (char)('0' + record->level));
    append_literal(out, ",\"channel\":\"");
    append_unescaped(scratch, out, record->channel);
    append_literal(out, "\",\"type\":\"");
    append_unescaped(scratch, out, record->type);
    append_literal(out, "\",\"source\":\"");
    append_unescaped(scratch, out, record->source);
    append_literal(out, "\",\"body\":\"");
    if (lmsg_record_is_log(record)) {
        append_unescaped(scratch, out, record->body);
        append_literal(out, "\"}\n");
    } else {
        append_typed_body(scratch, out, record->body);
    }
}
