/* A script's `assert VARIABLE OP VALUE`. */
#include "commands/assertion.h"

#include "base/allocate.h"
#include "format/value.h"
#include "text/words.h"

#include <math.h>

typedef enum order {
    ORDER_SENSELESS = 0,
    ORDER_LESS = 1 << 0,
    ORDER_EQUAL = 1 << 1,
    ORDER_GREATER = 1 << 2,
    ORDER_UNLIKE = 1 << 3, /* unequal, and neither less nor greater */
    ORDER_UNEQUAL = ORDER_LESS | ORDER_GREATER | ORDER_UNLIKE,
} order;

static const struct {
    const char *text;
    uint32_t orders;
} operators[] = {
    {"==", ORDER_EQUAL},
    {"=", ORDER_EQUAL},
    {"!=", ORDER_UNEQUAL},
    {"<", ORDER_LESS},
    {"<=", ORDER_LESS | ORDER_EQUAL},
    {">", ORDER_GREATER},
    {">=", ORDER_GREATER | ORDER_EQUAL},
};

bool assertion_parse(assertion *self, lmsg_slice text, lmsg_buffer *error) {
    lmsg_words words = {};
    size_t position = 0;
    const lmsg_words_status status = lmsg_words_read(&words, text, &position);
    const bool has_shape = status == LMSG_WORDS_OK && words.count == 3 && position == text.length;
    for (size_t i = 0; has_shape && i < LMSG_COUNT_OF(operators); i++) {
        if (lmsg_slice_is(words.items[1].text, operators[i].text)) {
            *self = (assertion){lmsg_slice_copy(words.items[0].text),
                                lmsg_slice_copy(words.items[2].text), operators[i].orders};
        }
    }
    lmsg_words_free(&words);
    if (status != LMSG_WORDS_OK) {
        lmsg_words_explain(status, position, error);
    } else if (!self->variable || !self->value) {
        lmsg_buffer_append_text(error,
                                "write `assert VARIABLE OP VALUE` as three words, where OP is "
                                "==, !=, <, <=, > or >=");
    }
    return self->variable && self->value;
}

void assertion_free(assertion *self) {
    lmsg_free(self->variable);
    lmsg_free(self->value);
}

#define ORDER_OF(a, b) ((a) < (b) ? ORDER_LESS : (a) > (b) ? ORDER_GREATER : ORDER_EQUAL)

static order compare_reals(double a, double b) {
    if (isnan(a) || isnan(b)) {
        return isnan(a) && isnan(b) ? ORDER_EQUAL : ORDER_UNLIKE;
    }
    return ORDER_OF(a, b);
}

static order compare_bools(lmsg_slice actual, lmsg_slice wanted) {
    const lmsg_value_type type = {.kind = LMSG_VALUE_BOOL, .size = 1, .count = 1};
    bool a = false;
    bool b = false;
    if (!lmsg_value_parse(&type, actual, &a, nullptr) ||
        !lmsg_value_parse(&type, wanted, &b, nullptr)) {
        return ORDER_SENSELESS;
    }
    return a == b ? ORDER_EQUAL : ORDER_UNLIKE;
}

/* Floats compare at their own width, and integers exactly. */
static order compare_numbers(lmsg_slice kind, lmsg_slice actual, lmsg_slice wanted) {
    float floats[2];
    int64_t signeds[2];
    uint64_t unsigneds[2];
    double doubles[2];
    const bool is_float = lmsg_slice_is(kind, "float");
    const bool is_integer = !is_float && !lmsg_slice_is(kind, "double");
    if (is_float && lmsg_value_parse_float(actual, &floats[0]) &&
        lmsg_value_parse_float(wanted, &floats[1])) {
        return compare_reals((double)floats[0], (double)floats[1]);
    }
    if (is_integer && lmsg_value_parse_signed(actual, &signeds[0]) &&
        lmsg_value_parse_signed(wanted, &signeds[1])) {
        return ORDER_OF(signeds[0], signeds[1]);
    }
    if (is_integer && lmsg_value_parse_unsigned(actual, &unsigneds[0]) &&
        lmsg_value_parse_unsigned(wanted, &unsigneds[1])) {
        return ORDER_OF(unsigneds[0], unsigneds[1]);
    }
    if (lmsg_value_parse_double(actual, &doubles[0]) &&
        lmsg_value_parse_double(wanted, &doubles[1])) {
        return compare_reals(doubles[0], doubles[1]);
    }
    return ORDER_SENSELESS;
}

static order compare_element(lmsg_slice kind, lmsg_slice actual, lmsg_slice wanted) {
    if (lmsg_slice_is(kind, "enum")) {
        return lmsg_slice_equals_blind(actual, wanted) ? ORDER_EQUAL : ORDER_UNLIKE;
    }
    return lmsg_slice_is(kind, "bool") ? compare_bools(actual, wanted)
                                       : compare_numbers(kind, actual, wanted);
}

/* The orders that the elements show, together. */
static uint32_t compare(lmsg_slice kind, lmsg_slice actual, lmsg_slice wanted) {
    if (lmsg_slice_is(kind, "string")) {
        return lmsg_slice_equals(actual, wanted) ? ORDER_EQUAL : ORDER_UNLIKE;
    }
    uint32_t orders = 0;
    while (actual.length > 0 || wanted.length > 0) {
        const lmsg_slice element = lmsg_slice_split(&actual, ',');
        const lmsg_slice other = lmsg_slice_split(&wanted, ',');
        const order found = compare_element(kind, element, other);
        if (found == ORDER_SENSELESS || element.length == 0 || other.length == 0) {
            return ORDER_SENSELESS;
        }
        orders |= found;
    }
    return orders;
}

assertion_verdict assertion_judge(const assertion *self, lmsg_slice kind, lmsg_slice actual) {
    const bool needs_order = self->orders != ORDER_EQUAL && self->orders != ORDER_UNEQUAL;
    const bool has_order = !lmsg_slice_is(kind, "string") && !lmsg_slice_is(kind, "enum") &&
                           !lmsg_slice_is(kind, "bool");
    const uint32_t orders = compare(kind, actual, lmsg_slice_of(self->value));
    if (orders == ORDER_SENSELESS || (needs_order && !has_order)) {
        return ASSERTION_SENSELESS;
    }
    const bool holds =
        self->orders == ORDER_UNEQUAL ? orders != ORDER_EQUAL : (orders & ~self->orders) == 0;
    return holds ? ASSERTION_HOLDS : ASSERTION_FAILS;
}
