/* Checks a schema, and writes a payload as text. */
#include "format/schema.h"

#include "base/bounds.h"
#include "format/marker.h"
#include "text/escape.h"

static const char *field_fault(const lmsg_schema *schema, uint32_t index) {
    const lmsg_schema_field *field = &schema->fields[index];
    if (!lmsg_value_name_is_valid(field->name)) {
        return "its name must be one word of letters, digits and _ . - [ ] : / +";
    }
    for (uint32_t i = 0; i < index; i++) {
        if (lmsg_slice_equals_blind(lmsg_slice_of(schema->fields[i].name),
                                    lmsg_slice_of(field->name))) {
            return "another field has that name";
        }
    }
    const char *fault = lmsg_value_type_fault(&field->type);
    if (!fault && field->offset + (uint64_t)lmsg_value_size(&field->type) > schema->size) {
        return "it does not lie within the struct";
    }
    return fault;
}

static bool refuse(lmsg_buffer *error, const lmsg_schema_field *field, const char *cause) {
    if (error && field) {
        lmsg_buffer_append_text(error, "field ");
        lmsg_escape_quoted(error, lmsg_slice_of(field->name));
        lmsg_buffer_append_text(error, ": ");
    }
    if (error) {
        lmsg_buffer_append_text(error, cause);
    }
    return false;
}

bool lmsg_schema_prepare(lmsg_schema *schema, lmsg_buffer *error) {
    if (schema->field_count > LMSG_FIELD_LIMIT || schema->size > LMSG_MESSAGE_LIMIT) {
        return refuse(error, nullptr, "a message has at most 64 fields and 1 MiB");
    }
    size_t inline_text = 0;
    schema->string_count = 0;
    for (uint32_t i = 0; i < schema->field_count; i++) {
        const lmsg_schema_field *field = &schema->fields[i];
        const char *fault = field_fault(schema, i);
        if (fault) {
            return refuse(error, field, fault);
        }
        schema->string_count += field->type.kind == LMSG_VALUE_STRING;
        inline_text += field->type.kind == LMSG_VALUE_CHARS ? field->type.size : 0;
        if (inline_text > schema->size) { /* the line could pass its limit */
            return refuse(error, field, "it overlaps another string");
        }
    }
    return true;
}

static bool write_string(lmsg_slice *strings, lmsg_buffer *out) {
    lmsg_schema_string head;
    if (strings->length < sizeof head) {
        return false;
    }
    memcpy(&head, strings->data, sizeof head);
    const lmsg_slice text = lmsg_slice_first(lmsg_slice_after(*strings, sizeof head), head.length);
    *strings = lmsg_slice_after(*strings, sizeof head + text.length);
    lmsg_escape_quoted(out, text);
    if (head.cut > 0 && !out->failed) {
        out->length--;
        lmsg_mark_cut(out, head.cut);
        lmsg_buffer_append_char(out, '"');
    }
    return text.length == head.length;
}

static void write_name(const char *name, bool is_first, lmsg_buffer *out) {
    char *to = lmsg_buffer_reserve(out, LMSG_LABEL_LIMIT + 2);
    if (to) {
        *to = ' ';
        for (to += !is_first; *name; name++) {
            *to++ = *name;
        }
        *to++ = '=';
        lmsg_buffer_end_at(out, to);
    }
}

bool lmsg_schema_write(const lmsg_schema *schema, lmsg_slice payload, lmsg_buffer *out) {
    const size_t start = out->length;
    lmsg_slice strings = lmsg_slice_after(payload, schema->size);
    bool fits =
        payload.length >= schema->size &&
        payload.length <= LMSG_MESSAGE_LIMIT + LMSG_FIELD_LIMIT * sizeof(lmsg_schema_string);
    for (uint32_t i = 0; fits && i < schema->field_count; i++) {
        const lmsg_schema_field *field = &schema->fields[i];
        write_name(field->name, i == 0, out);
        if (field->type.kind == LMSG_VALUE_STRING) {
            fits = write_string(&strings, out);
        } else {
            lmsg_value_write(out, &field->type, payload.data + field->offset);
        }
    }
    if (!fits || strings.length > 0) {
        out->length = start;
        return false;
    }
    return true;
}
