/* Values as text and back, bit for bit and in any locale: for a message's fields, for variables and
 * for commands' arguments. Any thread. A value's memory need not be aligned.
 *
 *     bool      true false        also read: on off yes no 1 0, in any case
 *     integers  -12               also read: +12 0x1f
 *     reals     12.5 3 1e-07 -0 inf -inf nan -nan nan(0x1)      the shortest that reads back
 *     enums     lava              also read: any case, a member's number; no member has ?99
 *     vectors   1,2.5,3
 *     strings   "long fall"       read after the tokeniser has taken the quotes off */
#ifndef LMSG_FORMAT_VALUE_H
#define LMSG_FORMAT_VALUE_H

#include "base/buffer.h"

/* Recorders store these numbers. */
typedef enum lmsg_value_kind {
    LMSG_VALUE_BOOL,     /* size 1 */
    LMSG_VALUE_SIGNED,   /* size 1, 2, 4 or 8; an enum if it has members */
    LMSG_VALUE_UNSIGNED, /* likewise */
    LMSG_VALUE_REAL,     /* size 4 or 8 */
    LMSG_VALUE_CHARS,    /* char[size], ended by a terminator or by its size */
    LMSG_VALUE_STRING,   /* const char *; null reads as empty */
    LMSG_VALUE_KIND_COUNT,
} lmsg_value_kind;

enum {
    LMSG_VECTOR_LIMIT = 16
};

typedef struct lmsg_value_member {
    const char *name;
    int64_t number;
} lmsg_value_member;

typedef struct lmsg_value_type {
    lmsg_value_kind kind;
    uint32_t size;  /* bytes of one element */
    uint32_t count; /* elements: 1, or up to LMSG_VECTOR_LIMIT for anything but text */
    uint32_t member_count;
    const lmsg_value_member *members;
} lmsg_value_type;

/* The type of one number or bool, as large as the C type or expression `like`. */
#define LMSG_VALUE_SCALAR(of_kind, like) \
    ((lmsg_value_type){.kind = (of_kind), .size = sizeof(like), .count = 1})

static inline size_t lmsg_value_size(const lmsg_value_type *type) {
    return (size_t)type->size * type->count;
}

static inline bool lmsg_value_is_text(const lmsg_value_type *type) {
    return type->kind == LMSG_VALUE_CHARS || type->kind == LMSG_VALUE_STRING;
}

/* Whether a name can stand bare in command syntax, as a field or a member: up to LMSG_LABEL_LIMIT
 * letters, digits, non-ASCII characters and any of _ . - [ ] : / + */
bool lmsg_value_name_is_valid(const char *name);

/* Null if the type is sound, else what is wrong. All that follows needs a sound type. */
const char *lmsg_value_type_fault(const lmsg_value_type *type);

/* Appends "bool", "int32", "uint8", "float", "double", "string", "enum", "float[3]" and so on. */
void lmsg_value_write_type(lmsg_buffer *out, const lmsg_value_type *type);

/* Appends the value as one word of command syntax, so text is quoted. */
void lmsg_value_write(lmsg_buffer *out, const lmsg_value_type *type, const void *value);

/* The text of a CHARS or STRING value, borrowed from it. */
lmsg_slice lmsg_value_text(const lmsg_value_type *type, const void *value);

/* One element of any other value, for checking a range. */
double lmsg_value_element(const lmsg_value_type *type, const void *value, uint32_t index);

/* The first member with that number, or null. */
const lmsg_value_member *lmsg_value_find_member(const lmsg_value_type *type, uint64_t number);

/* Reads all of `text`. On failure the value is untouched, and `error`, unless null, gets the cause,
 * as in `"300" is out of range; use 0 to 255`. CHARS must leave room for a terminator, and are
 * zeroed to their end. A STRING borrows text.data, which must then be terminated. */
bool lmsg_value_parse(const lmsg_value_type *type, lmsg_slice text, void *value,
                      lmsg_buffer *error);

/* The same text for a lone number. A parser returns false for junk and for what is out of range. */
void lmsg_value_write_signed(lmsg_buffer *out, int64_t number);
void lmsg_value_write_unsigned(lmsg_buffer *out, uint64_t number);
void lmsg_value_write_float(lmsg_buffer *out, float number);
void lmsg_value_write_double(lmsg_buffer *out, double number);
bool lmsg_value_parse_signed(lmsg_slice text, int64_t *number);
bool lmsg_value_parse_unsigned(lmsg_slice text, uint64_t *number);
bool lmsg_value_parse_float(lmsg_slice text, float *number);
bool lmsg_value_parse_double(lmsg_slice text, double *number);

#endif
