/* Values of a shape: checking them against its rules, and their text. */
#include "control/shape.h"

#include "control/refuse.h"
#include "wire/json.h"

#include <math.h>

uint64_t lmsg_shape_integer(const lmsg_shape *shape, const void *value, uint32_t index) {
    if (shape->type.size < sizeof(uint64_t)) {
        return (uint64_t)(int64_t)lmsg_value_element(&shape->type, value, index);
    }
    uint64_t integer;
    memcpy(&integer, (const char *)value + index * sizeof integer, sizeof integer);
    return integer;
}

const lmsg_value_member *lmsg_shape_member(const lmsg_shape *shape, const void *value,
                                           uint32_t index) {
    for (uint32_t i = 0; i < shape->type.member_count; i++) {
        if ((uint64_t)shape->type.members[i].number == lmsg_shape_integer(shape, value, index)) {
            return &shape->type.members[i];
        }
    }
    return nullptr;
}

/* Compares two elements. A NaN is in no order with anything, so it is outside every range. */
static bool is_at_most(const lmsg_shape *shape, const void *low, const void *high) {
    if (shape->type.kind == LMSG_VALUE_REAL) {
        return lmsg_value_element(&shape->type, low, 0) <=
               lmsg_value_element(&shape->type, high, 0);
    }
    const uint64_t a = lmsg_shape_integer(shape, low, 0);
    const uint64_t b = lmsg_shape_integer(shape, high, 0);
    return shape->type.kind == LMSG_VALUE_SIGNED ? (int64_t)a <= (int64_t)b : a <= b;
}

static bool is_allowed(const lmsg_shape *shape, const char *element, bool named_only) {
    return (!shape->min.set || is_at_most(shape, shape->min.value, element)) &&
           (!shape->max.set || is_at_most(shape, element, shape->max.value)) &&
           (!named_only || shape->type.member_count == 0 || lmsg_shape_member(shape, element, 0));
}

static bool fill_array(const lmsg_shape *shape, lmsg_slice text, void *value, lmsg_buffer *error) {
    if (text.length == shape->type.size) {
        memcpy(value, text.data, text.length);
        return true;
    }
    lmsg_buffer_printf(error, "%s: ", shape->name);
    lmsg_cite(error, text);
    lmsg_buffer_printf(error, " is too long: %zu bytes, where %u fit", text.length,
                       (unsigned)shape->type.size);
    return false;
}

bool lmsg_shape_parse(const lmsg_shape *shape, lmsg_slice text, bool named_only, void *value,
                      lmsg_buffer *error) {
    if (shape->may_fill && text.length >= shape->type.size) {
        return fill_array(shape, text, value, error);
    }
    if (!lmsg_value_parse(&shape->type, text, value, nullptr)) {
        lmsg_buffer_printf(error, "%s: ", shape->name);
        return lmsg_value_parse(&shape->type, text, value, error);
    }
    for (size_t i = 0; i < shape->type.count; i++) {
        if (!is_allowed(shape, (const char *)value + i * shape->type.size, named_only)) {
            lmsg_buffer_printf(error, "%s: ", shape->name);
            lmsg_cite(error, text);
            lmsg_buffer_append_text(error, " is out of range; use ");
            lmsg_shape_write_summary(error, shape);
            return false;
        }
    }
    return true;
}

static void write_bound(lmsg_buffer *out, const lmsg_shape *shape, const lmsg_bound *bound) {
    const lmsg_value_type element = lmsg_shape_element(shape);
    if (bound->set) {
        lmsg_value_write(out, &element, bound->value);
    }
}

void lmsg_shape_write_summary(lmsg_buffer *out, const lmsg_shape *shape) {
    const lmsg_value_type *type = &shape->type;
    if (type->member_count == 0 || type->count > 1) {
        lmsg_value_write_type(out, type);
    }
    for (uint32_t i = 0; i < type->member_count; i++) {
        lmsg_buffer_append_text(out, i > 0 ? "|" : type->count > 1 ? " " : "");
        lmsg_buffer_append_text(out, type->members[i].name);
    }
    if (type->kind == LMSG_VALUE_CHARS) {
        lmsg_buffer_printf(out, " of up to %u bytes", (unsigned)lmsg_shape_capacity(shape));
    }
    if (shape->min.set || shape->max.set) {
        lmsg_buffer_append_char(out, ' ');
        write_bound(out, shape, &shape->min);
        lmsg_buffer_append_text(out, "..");
        write_bound(out, shape, &shape->max);
    }
    if (shape->read_only) {
        lmsg_buffer_append_text(out, ", read-only");
    }
}

void lmsg_shape_write_bare(lmsg_buffer *out, const lmsg_shape *shape, const void *value) {
    if (lmsg_value_is_text(&shape->type)) {
        lmsg_buffer_append_slice(out, lmsg_value_text(&shape->type, value));
    } else {
        lmsg_value_write(out, &shape->type, value);
    }
}

void lmsg_shape_write_json(lmsg_buffer *out, const lmsg_shape *shape, const void *value) {
    const lmsg_value_type element = lmsg_shape_element(shape);
    if (lmsg_value_is_text(&element)) {
        lmsg_json_write_string(out, lmsg_value_text(&element, value));
        return;
    }
    const bool is_vector = shape->type.count > 1;
    lmsg_buffer_append_text(out, is_vector ? "[" : "");
    for (uint32_t i = 0; i < shape->type.count; i++) {
        const bool is_word =
            element.member_count > 0 || !isfinite(lmsg_value_element(&shape->type, value, i));
        lmsg_buffer_append_text(out, i > 0 ? "," : "");
        lmsg_buffer_append_text(out, is_word ? "\"" : "");
        lmsg_value_write(out, &element, (const char *)value + (size_t)i * element.size);
        lmsg_buffer_append_text(out, is_word ? "\"" : "");
    }
    lmsg_buffer_append_text(out, is_vector ? "]" : "");
}
