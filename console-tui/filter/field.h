/* Comparing a typed message's field with a term's value. */
#ifndef MSGCON_FILTER_FIELD_H
#define MSGCON_FILTER_FIELD_H

#include "filter/tree.h"

typedef enum field_width {
    FIELD_UNDECLARED,
    FIELD_FLOAT,
    FIELD_DOUBLE,
} field_width;

/* Reads the term's value as a number or a vector, if it is one. Null if memory ran out. */
field_term *field_term_create(lmsg_slice value);
void field_term_destroy(field_term *self);

bool field_term_is_numeric(const field_term *self);
bool field_term_is_bool(const field_term *self);

/* Says how wide this field's reals are in the records of one type. */
void field_term_declare(field_term *self, lmsg_slice type, field_width width);

bool field_matches(const node *term, const lmsg_record *record);

#endif
