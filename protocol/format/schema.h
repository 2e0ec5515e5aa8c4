/* A message type's fields, and the payload of an LMSG_SITE_FIELDS entry. The payload is the struct
 * as it lies in memory, then the text of each STRING field. Any thread. */
#ifndef LMSG_FORMAT_SCHEMA_H
#define LMSG_FORMAT_SCHEMA_H

#include "format/value.h"

enum {
    LMSG_FIELD_LIMIT = 64
};

typedef struct lmsg_schema_field {
    const char *name;
    uint32_t offset; /* in the struct, which may be packed */
    lmsg_value_type type;
} lmsg_schema_field;

typedef struct lmsg_schema {
    const lmsg_schema_field *fields;
    uint32_t field_count;
    uint32_t size;         /* of the struct, at most LMSG_MESSAGE_LIMIT */
    uint32_t string_count; /* STRING fields, as lmsg_schema_prepare counts them */
} lmsg_schema;

/* Stands before each string's text in a payload. */
typedef struct lmsg_schema_string {
    uint32_t length;
    uint32_t cut;
} lmsg_schema_string;

/* Checks a schema and sets its string_count. On failure `error`, unless null, gets the cause. All
 * that follows needs a prepared schema. */
bool lmsg_schema_prepare(lmsg_schema *schema, lmsg_buffer *error);

/* Appends the `detail` of the type's definition. */
void lmsg_schema_encode(const lmsg_schema *schema, lmsg_buffer *out);

/* Gives a prepared schema that owns all its names, in one block for lmsg_free; so encoding and
 * decoding makes a deep copy. Null if the bytes are damaged or, with *no_memory set, memory ran
 * out. */
lmsg_schema *lmsg_schema_decode(lmsg_slice detail, bool *no_memory);

/* Appends a payload's `field=value` pairs. A string that was cut ends by saying so. Returns false,
 * having appended nothing, if the payload does not fit the schema. */
bool lmsg_schema_write(const lmsg_schema *schema, lmsg_slice payload, lmsg_buffer *out);

#endif
