/* Reading and writing JSON. Any thread.
 *
 * A value is a span of text that lmsg_json_parse has checked. It borrows that text, needs no
 * freeing, and can be echoed unchanged. Finding a member or an item costs a scan of what precedes
 * it, so walk large containers with lmsg_json_next. */
#ifndef LMSG_WIRE_JSON_H
#define LMSG_WIRE_JSON_H

#include "base/buffer.h"

/* A zeroed value is absent. Every reading call takes a value of any kind, an absent one too. */
typedef struct lmsg_json {
    lmsg_slice text;
} lmsg_json;

typedef enum lmsg_json_kind {
    LMSG_JSON_ABSENT,
    LMSG_JSON_NULL,
    LMSG_JSON_BOOL,
    LMSG_JSON_NUMBER,
    LMSG_JSON_STRING,
    LMSG_JSON_ARRAY,
    LMSG_JSON_OBJECT,
} lmsg_json_kind;

typedef struct lmsg_json_error {
    const char *cause; /* a constant, such as "expected a value" */
    size_t offset;     /* in bytes */
} lmsg_json_error;

/* Checks that the text is one value, with nothing but white space around it. Also refuses invalid
 * UTF-8, \u0000 and nesting deeper than LMSG_DEPTH_LIMIT. `error` may be null. */
bool lmsg_json_parse(lmsg_slice text, lmsg_json *value, lmsg_json_error *error);

/* The same with another limit, for an envelope around a value that may itself be at the limit. */
bool lmsg_json_parse_to_depth(lmsg_slice text, size_t depth, lmsg_json *value,
                              lmsg_json_error *error);

/* Whether the text is a number and nothing more. */
bool lmsg_json_is_number(lmsg_slice text);

lmsg_json_kind lmsg_json_kind_of(lmsg_json value);

/* An object's first member of that name, or an absent value. */
lmsg_json lmsg_json_member(lmsg_json object, const char *name);

/* Finds several members in one scan: values[i] becomes the one called names[i], or absent. */
void lmsg_json_members(lmsg_json object, const char *const *names, size_t count, lmsg_json *values);

/* Steps through an array's items or an object's members. Start with *position at 0. `name`, which
 * may be null, gets a member's name as a string value.
 *
 *     lmsg_json item;
 *     for (size_t at = 0; lmsg_json_next(array, &at, NULL, &item);) { ... } */
bool lmsg_json_next(lmsg_json container, size_t *position, lmsg_json *name, lmsg_json *value);

/* Each leaves its result untouched, and returns false, if the value is of another kind. Integers
 * are exact; one that is out of range or has a fraction or an exponent is refused. */
bool lmsg_json_to_bool(lmsg_json value, bool *result);
bool lmsg_json_to_u64(lmsg_json value, uint64_t *result);
bool lmsg_json_to_i64(lmsg_json value, int64_t *result);
bool lmsg_json_to_double(lmsg_json value, double *result);

/* Appends a string's contents, unescaped. False if it is no string, or memory ran out. */
bool lmsg_json_to_text(lmsg_json value, lmsg_buffer *out);

/* Whether it is a string with these contents. */
bool lmsg_json_is(lmsg_json value, const char *text);

/* ---- Writing ----
 * Append brackets, and numbers that are not integers, as text. Commas place themselves:
 *
 *     lmsg_buffer_append_char(out, '{');
 *     lmsg_json_put_string(out, "name", name);
 *     lmsg_json_write_key(out, "sizes");
 *     lmsg_buffer_append_char(out, '[');
 *     for (...) { lmsg_json_write_comma(out); lmsg_json_write_u64(out, size); }
 *     lmsg_buffer_append_text(out, "]}"); */

/* A comma, unless the buffer is empty or ends in an opening bracket. */
void lmsg_json_write_comma(lmsg_buffer *out);

/* That comma, then `"name":`. The name must need no escaping. */
void lmsg_json_write_key(lmsg_buffer *out, const char *name);

/* A quoted string. Control characters (DEL and C1 too) are escaped, and each byte that is not valid
 * UTF-8 becomes U+FFFD. */
void lmsg_json_write_string(lmsg_buffer *out, lmsg_slice text);

/* The same without the quotes, for a string that is made of several pieces. */
void lmsg_json_write_characters(lmsg_buffer *out, lmsg_slice text);

void lmsg_json_write_u64(lmsg_buffer *out, uint64_t number);
void lmsg_json_write_i64(lmsg_buffer *out, int64_t number);

/* A parsed value as it was written, but on one line. An absent one gives null. */
void lmsg_json_write_value(lmsg_buffer *out, lmsg_json value);

/* A key and its value. */
void lmsg_json_put_string(lmsg_buffer *out, const char *name, lmsg_slice text);
void lmsg_json_put_u64(lmsg_buffer *out, const char *name, uint64_t number);
void lmsg_json_put_bool(lmsg_buffer *out, const char *name, bool truth);

#endif
