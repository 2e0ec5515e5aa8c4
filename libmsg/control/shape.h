/* A shape: the name, kind and rules of a message's field, a variable or a command's argument. */
#ifndef LMSG_CONTROL_SHAPE_H
#define LMSG_CONTROL_SHAPE_H

#include "format/value.h"

/* Room for any value but a char array. */
typedef union lmsg_small_value {
    const char *text;
    uint64_t elements[LMSG_VECTOR_LIMIT];
} lmsg_small_value;

/* One end of a range, as one element of the shape's kind. */
typedef struct lmsg_bound {
    bool set;
    char value[sizeof(uint64_t)];
} lmsg_bound;

typedef struct lmsg_shape {
    char *name;
    char *help;
    lmsg_value_type type;
    lmsg_bound min, max;
    bool may_fill;        /* of a char array: its text needs no terminator */
    bool read_only;       /* of a variable */
    bool optional, rest;  /* of an argument */
    char *preset;         /* an optional argument's default, or null */
    void *member_storage; /* holds type.members and their names */
} lmsg_shape;

/* Fills a zeroed shape from rules as <lmsg.h> describes them. `kind` is what LMSG_KIND_ gave for an
 * object of `size` bytes; both are 0 where there is no object. Returns 0, or an error with its
 * cause in `error`. Free the shape either way. */
int lmsg_shape_init(lmsg_shape *shape, lmsg_slice name, lmsg_slice rules, const char *help,
                    size_t kind, size_t size, lmsg_buffer *error);
void lmsg_shape_free(lmsg_shape *shape);

/* As lmsg_value_parse, and checks the range; the cause starts with the shape's name. With
 * `named_only` an enum must be one of its names. `value` is scratch on failure. */
bool lmsg_shape_parse(const lmsg_shape *shape, lmsg_slice text, bool named_only, void *value,
                      lmsg_buffer *error);

/* The most bytes of text that a char array takes. */
static inline uint32_t lmsg_shape_capacity(const lmsg_shape *shape) {
    return shape->type.size - !shape->may_fill;
}

/* One element of an integer value, sign-extended if it is signed. */
uint64_t lmsg_shape_integer(const lmsg_shape *shape, const void *value, uint32_t index);

/* The member that one element of an enum equals, or null. */
const lmsg_value_member *lmsg_shape_member(const lmsg_shape *shape, const void *value,
                                           uint32_t index);

/* The type of one element. */
static inline lmsg_value_type lmsg_shape_element(const lmsg_shape *shape) {
    lmsg_value_type element = shape->type;
    element.count = 1;
    return element;
}

static inline bool lmsg_shape_can_toggle(const lmsg_shape *shape) {
    return shape->type.count == 1 &&
           (shape->type.kind == LMSG_VALUE_BOOL || shape->type.member_count > 0);
}

/* Appends "float -50..50", "low|high" and the like. */
void lmsg_shape_write_summary(lmsg_buffer *out, const lmsg_shape *shape);

/* Appends a value as `get` prints it, so text is not quoted. */
void lmsg_shape_write_bare(lmsg_buffer *out, const lmsg_shape *shape, const void *value);

/* Appends a value as JSON. Enums and numbers that are not finite are strings. */
void lmsg_shape_write_json(lmsg_buffer *out, const lmsg_shape *shape, const void *value);

#endif
