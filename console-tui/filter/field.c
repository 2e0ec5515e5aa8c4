/* Comparing a typed message's field with a term's value. */
#include "filter/field.h"

#include "base/allocate.h"
#include "base/map.h"
#include "format/value.h"

#include <math.h>

enum {
    FLOAT_FULL_DIGITS = 7 /* a shortest text this long, if it is a float's, is hardly a double's */
};

typedef struct number {
    bool is_integer;
    bool is_negative;
    uint64_t bits; /* an integer's, in two's complement */
    double wide;
} number;

typedef struct declaration {
    field_width width;
    char type[];
} declaration;

struct field_term {
    size_t count; /* 0 unless the value is a number or a vector */
    number numbers[LMSG_VECTOR_LIMIT];
    float narrow[LMSG_VECTOR_LIMIT];
    bool is_bool;
    bool truth;
    lmsg_map declarations; /* by type */
    lmsg_buffer scratch;
};

static bool read_number(lmsg_slice text, number *read) {
    int64_t negative;
    *read = (number){.is_integer = true};
    if (lmsg_value_parse_unsigned(text, &read->bits)) {
        read->wide = (double)read->bits;
        return true;
    }
    if (lmsg_value_parse_signed(text, &negative)) {
        *read = (number){true, negative < 0, (uint64_t)negative, (double)negative};
        return true;
    }
    read->is_integer = false;
    return lmsg_value_parse_double(text, &read->wide);
}

field_term *field_term_create(lmsg_slice value) {
    static const lmsg_value_type BOOL = {.kind = LMSG_VALUE_BOOL, .size = 1, .count = 1};
    field_term *self = lmsg_allocate(sizeof *self);
    if (!self) {
        return nullptr;
    }
    self->is_bool = lmsg_value_parse(&BOOL, value, &self->truth, nullptr);
    for (lmsg_slice rest = value; rest.length > 0; self->count++) {
        const lmsg_slice element = lmsg_slice_split(&rest, ',');
        if (self->count == LMSG_VECTOR_LIMIT ||
            !read_number(element, &self->numbers[self->count])) {
            self->count = 0;
            break;
        }
        if (!lmsg_value_parse_float(element, &self->narrow[self->count])) {
            self->narrow[self->count] = (float)self->numbers[self->count].wide;
        }
    }
    return self;
}

void field_term_destroy(field_term *self) {
    if (!self) {
        return;
    }
    size_t position = 0;
    for (declaration *known; (known = lmsg_map_next(&self->declarations, &position)) != nullptr;) {
        lmsg_free(known);
    }
    lmsg_map_free(&self->declarations);
    lmsg_buffer_free(&self->scratch);
    lmsg_free(self);
}

bool field_term_is_numeric(const field_term *self) {
    return self->count > 0;
}

bool field_term_is_bool(const field_term *self) {
    return self->is_bool;
}

void field_term_declare(field_term *self, lmsg_slice type, field_width width) {
    declaration *known = lmsg_map_get(&self->declarations, type);
    if (!known && (known = lmsg_allocate(sizeof *known + type.length)) != nullptr) {
        memcpy(known->type, type.data, type.length);
        if (!lmsg_map_put(&self->declarations, (lmsg_slice){known->type, type.length}, known)) {
            lmsg_free(known);
            return;
        }
    }
    if (known) {
        known->width = width;
    }
}

static size_t significant_digits(lmsg_slice text) {
    size_t count = 0;
    for (size_t i = 0; i < text.length && lmsg_lower(text.data[i]) != 'e'; i++) {
        count += text.data[i] >= (count ? '0' : '1') && text.data[i] <= '9';
    }
    return count;
}

/* A file does not say how wide a field is. It matters only when the value and the term's are two
 * spellings of one float. They are taken as such if the value is written just as a float would be,
 * and either needs all of a float's digits, or the term spells out that float's exact value. */
static bool seems_float(field_term *self, lmsg_slice text, float value, lmsg_slice wanted_text,
                        double wanted) {
    lmsg_buffer_clear(&self->scratch);
    lmsg_value_write_float(&self->scratch, value);
    if (!lmsg_slice_equals(lmsg_buffer_slice(&self->scratch), text)) {
        return false;
    }
    double rounded;
    lmsg_buffer_clear(&self->scratch);
    lmsg_buffer_printf(&self->scratch, "%.*g", (int)LMSG_MIN(significant_digits(wanted_text), 17),
                       (double)value);
    return significant_digits(text) >= FLOAT_FULL_DIGITS ||
           (lmsg_value_parse_double(lmsg_buffer_slice(&self->scratch), &rounded) &&
            rounded == wanted);
}

static uint32_t order_of_reals(double a, double b) {
    if (isnan(a) || isnan(b)) {
        return isnan(a) && isnan(b) ? ORDER_EQUAL : ORDER_NONE;
    }
    return ORDER_OF(a, b);
}

static uint32_t order_of_element(field_term *self, size_t index, lmsg_slice wanted_text,
                                 lmsg_slice text, field_width width) {
    const number *wanted = &self->numbers[index];
    number value;
    float narrow;
    if (width == FIELD_FLOAT && lmsg_value_parse_float(text, &narrow)) {
        return order_of_reals((double)narrow, (double)self->narrow[index]);
    }
    if (!read_number(text, &value)) {
        return ORDER_NONE;
    }
    if (width == FIELD_UNDECLARED && value.is_integer && wanted->is_integer) {
        return value.is_negative == wanted->is_negative
                   ? ORDER_OF(value.bits, wanted->bits)
                   : ORDER_OF(wanted->is_negative, value.is_negative);
    }
    if (width == FIELD_UNDECLARED && !value.is_integer && value.wide != wanted->wide &&
        (float)value.wide == self->narrow[index] &&
        seems_float(self, text, self->narrow[index], wanted_text, wanted->wide)) {
        return ORDER_EQUAL;
    }
    return order_of_reals(value.wide, wanted->wide);
}

/* A vector passes <, <=, > or >= if each element does, and != if any does. */
static bool numbers_match(const node *term, lmsg_slice value, lmsg_slice type) {
    field_term *self = term->field;
    const declaration *known = lmsg_map_get(&self->declarations, type);
    lmsg_slice wanted = lmsg_buffer_slice(&term->value);
    uint32_t orders = 0;
    for (size_t i = 0; i < self->count; i++) {
        orders |=
            order_of_element(self, i, lmsg_slice_split(&wanted, ','), lmsg_slice_split(&value, ','),
                             known ? known->width : FIELD_UNDECLARED);
    }
    orders |= value.length > 0 ? ORDER_NONE : 0;
    return term->accepted == ORDER_DIFFERENT ? orders != ORDER_EQUAL : !(orders & ~term->accepted);
}

bool field_matches(const node *term, const lmsg_record *record) {
    lmsg_record_field field;
    if (!lmsg_record_find_field(record, term->name, &field)) {
        return false;
    }
    const lmsg_slice wanted = lmsg_buffer_slice(&term->value);
    const bool is_true = lmsg_slice_equals(field.value, LMSG_SLICE("true"));
    bool equal;
    if (field.quoted) {
        equal = lmsg_slice_equals(field.value, wanted);
    } else if (term->field->is_bool && (is_true || lmsg_slice_is(field.value, "false"))) {
        equal = is_true == term->field->truth;
    } else if (term->field->count > 0) {
        return numbers_match(term, field.value, record->type);
    } else {
        equal = lmsg_slice_equals_blind(field.value, wanted);
    }
    return term->accepted == (equal ? ORDER_EQUAL : ORDER_DIFFERENT);
}
