/* A schema as the bytes of a definition's detail: its head, then each field's head and name, each
 * followed by its members' numbers and names. Names are terminated. Recorders store this, so any
 * change needs a new LMSG_RECORDER_VERSION. */
#include "format/schema.h"

#include "base/allocate.h"

typedef struct schema_head {
    uint32_t size;
    uint32_t field_count;
    uint32_t member_count; /* of all its fields */
} schema_head;

typedef struct field_head {
    uint32_t offset;
    uint32_t kind;
    uint32_t size;
    uint32_t count;
    uint32_t member_count;
} field_head;

static void put(lmsg_buffer *out, const void *head, size_t size, const char *name) {
    lmsg_buffer_append(out, head, size);
    lmsg_buffer_append(out, name, strlen(name) + 1);
}

void lmsg_schema_encode(const lmsg_schema *schema, lmsg_buffer *out) {
    schema_head head = {schema->size, schema->field_count, 0};
    for (uint32_t i = 0; i < schema->field_count; i++) {
        head.member_count += schema->fields[i].type.member_count;
    }
    lmsg_buffer_append(out, &head, sizeof head);
    for (uint32_t i = 0; i < schema->field_count; i++) {
        const lmsg_schema_field *field = &schema->fields[i];
        const lmsg_value_type *type = &field->type;
        const field_head stored = {field->offset, type->kind, type->size, type->count,
                                   type->member_count};
        put(out, &stored, sizeof stored, field->name);
        for (uint32_t j = 0; j < type->member_count; j++) {
            put(out, &type->members[j].number, sizeof(int64_t), type->members[j].name);
        }
    }
}

static bool take(lmsg_slice *bytes, void *head, size_t size, const char **name) {
    const lmsg_slice rest = lmsg_slice_after(*bytes, size);
    const char *end = rest.length > 0 ? memchr(rest.data, '\0', rest.length) : nullptr;
    if (end) {
        memcpy(head, bytes->data, size);
        *name = rest.data;
        *bytes = lmsg_slice_after(rest, (size_t)(end - rest.data) + 1);
    }
    return end != nullptr;
}

static bool take_fields(lmsg_slice bytes, schema_head head, lmsg_schema_field *fields,
                        lmsg_value_member *members) {
    for (uint32_t i = 0; i < head.field_count; i++) {
        field_head stored;
        if (!take(&bytes, &stored, sizeof stored, &fields[i].name) ||
            stored.kind >= LMSG_VALUE_KIND_COUNT || stored.member_count > head.member_count) {
            return false;
        }
        fields[i].offset = stored.offset;
        fields[i].type = (lmsg_value_type){(lmsg_value_kind)stored.kind, stored.size, stored.count,
                                           stored.member_count, members};
        head.member_count -= stored.member_count;
        for (uint32_t j = 0; j < stored.member_count; j++, members++) {
            if (!take(&bytes, &members->number, sizeof members->number, &members->name)) {
                return false;
            }
        }
    }
    return bytes.length == 0;
}

lmsg_schema *lmsg_schema_decode(lmsg_slice detail, bool *no_memory) {
    typedef struct block {
        lmsg_schema schema;
        lmsg_value_member members[]; /* then the fields, then the bytes that hold the names */
    } block;

    schema_head head;
    *no_memory = false;
    if (detail.length < sizeof head) {
        return nullptr;
    }
    memcpy(&head, detail.data, sizeof head);
    detail = lmsg_slice_after(detail, sizeof head);
    if (head.field_count > LMSG_FIELD_LIMIT ||
        head.member_count > detail.length / sizeof(int64_t)) {
        return nullptr;
    }
    block *decoded = lmsg_allocate(sizeof(block) + head.member_count * sizeof(lmsg_value_member) +
                                   head.field_count * sizeof(lmsg_schema_field) + detail.length);
    if (!decoded) {
        *no_memory = true;
        return nullptr;
    }
    lmsg_schema_field *fields = (void *)(decoded->members + head.member_count);
    detail.data = memcpy(fields + head.field_count, detail.data, detail.length);
    decoded->schema = (lmsg_schema){fields, head.field_count, head.size, 0};
    if (!take_fields(detail, head, fields, decoded->members) ||
        !lmsg_schema_prepare(&decoded->schema, nullptr)) {
        lmsg_free(decoded);
        return nullptr;
    }
    return &decoded->schema;
}
