/* Copies a message into the payload that format/schema.h describes. */
#ifndef LMSG_FORMAT_SCHEMA_CAPTURE_H
#define LMSG_FORMAT_SCHEMA_CAPTURE_H

#include "base/bounds.h"
#include "base/copy.h"
#include "format/schema.h"
#include "text/escape.h"

/* What measuring found out, for the copy. */
typedef struct lmsg_schema_sizes {
    uint32_t payload; /* bytes: at most LMSG_MESSAGE_LIMIT, and a few for each string */
    uint32_t cut;     /* bytes of text left out, for the entry's `cut` */
    uint32_t string_count;
    lmsg_schema_string strings[LMSG_FIELD_LIMIT];
    const char *texts[LMSG_FIELD_LIMIT];
} lmsg_schema_sizes;

static LMSG_ALWAYS_INLINE void lmsg_schema_measure(const lmsg_schema *schema, const void *message,
                                                   lmsg_schema_sizes *sizes) {
    size_t used = schema->size;
    uint64_t all_cut = 0;
    sizes->string_count = schema->string_count;
    const lmsg_schema_field *field = schema->fields;
    for (uint32_t count = 0; count < sizes->string_count; field++) {
        if (field->type.kind == LMSG_VALUE_STRING) {
            const char *string;
            memcpy(&string, (const char *)message + field->offset, sizeof string);
            const size_t length = string ? strlen(string) : 0;
            size_t kept = length;
            if (LMSG_UNLIKELY(length > LMSG_MESSAGE_LIMIT - used)) {
                kept = lmsg_utf8_first(lmsg_slice_of(string), LMSG_MESSAGE_LIMIT - used).length;
            }
            sizes->texts[count] = string;
            sizes->strings[count++] =
                (lmsg_schema_string){(uint32_t)kept, (uint32_t)LMSG_MIN(length - kept, UINT32_MAX)};
            used += kept;
            all_cut += length - kept;
        }
    }
    sizes->payload = (uint32_t)(used + sizes->string_count * sizeof(lmsg_schema_string));
    sizes->cut = (uint32_t)LMSG_MIN(all_cut, UINT32_MAX);
}

/* Writes exactly sizes->payload bytes. */
static LMSG_ALWAYS_INLINE void lmsg_schema_copy(const lmsg_schema *schema, const void *message,
                                                const lmsg_schema_sizes *sizes, void *payload) {
    char *to = lmsg_copy_few(payload, message, schema->size);
    for (uint32_t i = 0; i < sizes->string_count; i++) {
        memcpy(to, &sizes->strings[i], sizeof sizes->strings[i]);
        to =
            lmsg_copy_few(to + sizeof sizes->strings[i], sizes->texts[i], sizes->strings[i].length);
    }
}

#endif
