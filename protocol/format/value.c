/* Value types, and values as text. */
#include "format/value.h"

#include "base/bounds.h"
#include "format/element.h"
#include "format/real.h"
#include "text/escape.h"

bool lmsg_value_name_is_valid(const char *name) {
    lmsg_slice rest = lmsg_slice_of(name);
    if (rest.length == 0 || rest.length > LMSG_LABEL_LIMIT) {
        return false;
    }
    while (rest.length > 0) {
        uint32_t character = 0;
        const char byte = lmsg_lower(rest.data[0]);
        const size_t length = lmsg_utf8_decode(rest, &character);
        if (character < 0xA0 && !(byte >= 'a' && byte <= 'z') &&
            !strchr("0123456789_.-[]:/+", byte)) {
            return false;
        }
        rest = lmsg_slice_after(rest, length);
    }
    return true;
}

static bool size_suits_kind(const lmsg_value_type *type) {
    switch (type->kind) {
    case LMSG_VALUE_BOOL:
        return type->size == 1;
    case LMSG_VALUE_SIGNED:
    case LMSG_VALUE_UNSIGNED:
        return type->size == 1 || type->size == 2 || type->size == 4 || type->size == 8;
    case LMSG_VALUE_REAL:
        return type->size == sizeof(float) || type->size == sizeof(double);
    case LMSG_VALUE_CHARS:
        return type->size > 0;
    case LMSG_VALUE_STRING:
        return type->size == 4 || type->size == 8; /* a recorder may be of another word size */
    default:
        return false;
    }
}

const char *lmsg_value_type_fault(const lmsg_value_type *type) {
    if (!size_suits_kind(type)) {
        return "its type is not supported";
    }
    if (type->count == 0 || type->count > (lmsg_value_is_text(type) ? 1 : LMSG_VECTOR_LIMIT)) {
        return "a vector has 1 to 16 numbers";
    }
    if (type->member_count > 0 && (!type->members || (type->kind != LMSG_VALUE_SIGNED &&
                                                      type->kind != LMSG_VALUE_UNSIGNED))) {
        return "only an integer or an enum can have named members";
    }
    for (uint32_t i = 0; i < type->member_count; i++) {
        if (!lmsg_value_name_is_valid(type->members[i].name)) {
            return "a member's name must be one word of letters, digits and _ . - [ ] : / +";
        }
    }
    return nullptr;
}

void lmsg_value_write_type(lmsg_buffer *out, const lmsg_value_type *type) {
    if (lmsg_value_is_text(type)) {
        lmsg_buffer_append_text(out, "string");
    } else if (type->kind == LMSG_VALUE_BOOL) {
        lmsg_buffer_append_text(out, "bool");
    } else if (type->kind == LMSG_VALUE_REAL) {
        lmsg_buffer_append_text(out, type->size == sizeof(float) ? "float" : "double");
    } else if (type->member_count > 0) {
        lmsg_buffer_append_text(out, "enum");
    } else {
        lmsg_buffer_append_text(out, type->kind == LMSG_VALUE_SIGNED ? "int" : "uint");
        lmsg_value_write_unsigned(out, 8 * type->size);
    }
    if (type->count > 1) {
        lmsg_buffer_printf(out, "[%u]", (unsigned)type->count);
    }
}

lmsg_slice lmsg_value_text(const lmsg_value_type *type, const void *value) {
    if (type->kind == LMSG_VALUE_CHARS) {
        const char *end = memchr(value, '\0', type->size);
        return (lmsg_slice){value, end ? (size_t)(end - (const char *)value) : type->size};
    }
    const char *string;
    memcpy(&string, value, sizeof string);
    return lmsg_slice_of(string);
}

static uint64_t load(const lmsg_value_type *type, const void *value, uint32_t index) {
    return lmsg_element_load((const char *)value + (size_t)index * type->size, type->size);
}

double lmsg_value_element(const lmsg_value_type *type, const void *value, uint32_t index) {
    const uint64_t word = load(type, value, index);
    switch (type->kind) {
    case LMSG_VALUE_REAL:
        return lmsg_element_real(word, type->size);
    case LMSG_VALUE_SIGNED:
        return (double)lmsg_low_signed(word, type->size);
    default:
        return (double)word;
    }
}

const lmsg_value_member *lmsg_value_find_member(const lmsg_value_type *type, uint64_t number) {
    for (uint32_t i = 0; i < type->member_count; i++) {
        if (lmsg_low_unsigned((uint64_t)type->members[i].number ^ number, type->size) == 0) {
            return &type->members[i];
        }
    }
    return nullptr;
}

static char *write_name(char *to, const char *name) {
    while (*name) {
        *to++ = *name++;
    }
    return to;
}

static LMSG_ALWAYS_INLINE char *write_element(char *to, const lmsg_value_type *type,
                                              uint64_t word) {
    if (type->kind == LMSG_VALUE_REAL) {
        return lmsg_real_shortest(to, word, type->size);
    }
    if (type->kind == LMSG_VALUE_BOOL) {
        return write_name(to, word ? "true" : "false");
    }
    if (type->member_count > 0) {
        const lmsg_value_member *member = lmsg_value_find_member(type, word);
        if (member) {
            return write_name(to, member->name);
        }
        *to++ = '?';
    }
    return type->kind == LMSG_VALUE_SIGNED
               ? lmsg_digits_signed(to, lmsg_low_signed(word, type->size))
               : lmsg_digits(to, word);
}

void lmsg_value_write(lmsg_buffer *out, const lmsg_value_type *type, const void *value) {
    if (lmsg_value_is_text(type)) {
        lmsg_escape_quoted(out, lmsg_value_text(type, value));
        return;
    }
    const size_t room = type->member_count > 0 ? LMSG_LABEL_LIMIT + 1 : LMSG_REAL_ROOM;
    char *to = lmsg_buffer_reserve(out, type->count * room);
    if (to) {
        for (uint32_t i = 0; i < type->count; i++) {
            to = write_element(to, type, load(type, value, i));
            *to++ = ',';
        }
        lmsg_buffer_end_at(out, to - 1);
    }
}

void lmsg_value_write_signed(lmsg_buffer *out, int64_t number) {
    lmsg_value_write(out, &LMSG_VALUE_SCALAR(LMSG_VALUE_SIGNED, number), &number);
}

void lmsg_value_write_unsigned(lmsg_buffer *out, uint64_t number) {
    lmsg_value_write(out, &LMSG_VALUE_SCALAR(LMSG_VALUE_UNSIGNED, number), &number);
}

void lmsg_value_write_float(lmsg_buffer *out, float number) {
    lmsg_value_write(out, &LMSG_VALUE_SCALAR(LMSG_VALUE_REAL, number), &number);
}

void lmsg_value_write_double(lmsg_buffer *out, double number) {
    lmsg_value_write(out, &LMSG_VALUE_SCALAR(LMSG_VALUE_REAL, number), &number);
}
