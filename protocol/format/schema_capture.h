/* Copies a message into the payload that format/schema.h describes. */
#ifndef LMSG_FORMAT_SCHEMA_CAPTURE_H
#define LMSG_FORMAT_SCHEMA_CAPTURE_H

#include "base/bounds.h"
#include "base/copy.h"
#include "format/schema.h"
#include "text/escape.h"

/* What measuring found out, for the copy. */
typedef struct lmsg_schema_sizes {
    uint32_t message; /* bytes of the struct */
    uint32_t kept;    /* and with its texts: at most LMSG_MESSAGE_LIMIT */
    uint32_t cut;     /* bytes of text left out, for the entry's `cut` */
    uint32_t string_count;
    lmsg_schema_string strings[LMSG_FIELD_LIMIT];
    const char *texts[LMSG_FIELD_LIMIT];
} lmsg_schema_sizes;

/* The two steps of measuring, for a caller that knows its type: the struct, then each string. */
static LMSG_ALWAYS_INLINE void lmsg_schema_measure_struct(lmsg_schema_sizes *sizes, uint32_t size) {
    sizes->message = sizes->kept = size;
    sizes->cut = sizes->string_count = 0;
}

static LMSG_ALWAYS_INLINE void lmsg_schema_measure_string(lmsg_schema_sizes *sizes,
                                                          const char *string) {
    const size_t length = string ? strlen(string) : 0;
    const size_t room = LMSG_MESSAGE_LIMIT - sizes->kept;
    lmsg_schema_string head = {(uint32_t)length, 0};
    if (LMSG_UNLIKELY(length > room)) {
        head.length = (uint32_t)lmsg_utf8_first((lmsg_slice){string, length}, room).length;
        head.cut = (uint32_t)LMSG_MIN(length - head.length, UINT32_MAX);
        sizes->cut += LMSG_MIN(head.cut, UINT32_MAX - sizes->cut);
    }
    sizes->kept += head.length;
    sizes->texts[sizes->string_count] = string;
    sizes->strings[sizes->string_count++] = head;
}

static LMSG_ALWAYS_INLINE void lmsg_schema_measure(const lmsg_schema *schema, const void *message,
                                                   lmsg_schema_sizes *sizes) {
    const uint32_t string_count = schema->string_count;
    lmsg_schema_measure_struct(sizes, schema->size);
    for (const lmsg_schema_field *field = schema->fields; sizes->string_count < string_count;
         field++) {
        if (field->type.kind == LMSG_VALUE_STRING) {
            const char *string;
            memcpy(&string, (const char *)message + field->offset, sizeof string);
            lmsg_schema_measure_string(sizes, string);
        }
    }
}

static LMSG_ALWAYS_INLINE uint32_t lmsg_schema_payload_size(const lmsg_schema_sizes *sizes) {
    return sizes->kept + sizes->string_count * (uint32_t)sizeof(lmsg_schema_string);
}

/* Writes exactly lmsg_schema_payload_size bytes. */
static LMSG_ALWAYS_INLINE void lmsg_schema_copy(const void *message, const lmsg_schema_sizes *sizes,
                                                void *payload) {
    char *to = lmsg_copy_few(payload, message, sizes->message);
    for (uint32_t i = 0; i < sizes->string_count; i++) {
        memcpy(to, &sizes->strings[i], sizeof sizes->strings[i]);
        to =
            lmsg_copy_few(to + sizeof sizes->strings[i], sizes->texts[i], sizes->strings[i].length);
    }
}

#endif
