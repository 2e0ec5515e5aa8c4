/* Reads rules, such as "float:-50..50", into a shape. */
#include "control/shape.h"

#include "base/allocate.h"
#include "base/bounds.h"
#include "control/refuse.h"

#include <lmsg.h>

enum {
    ELEMENT_SIZE_MASK = 0xF
};

static const struct {
    const char *name;
    size_t kind;
} kind_names[] = {
    {"bool", LMSG_BOOL_ + 1},       {"int8", LMSG_SIGNED_ + 1},     {"int16", LMSG_SIGNED_ + 2},
    {"int32", LMSG_SIGNED_ + 4},    {"int64", LMSG_SIGNED_ + 8},    {"int", LMSG_SIGNED_ + 4},
    {"uint8", LMSG_UNSIGNED_ + 1},  {"uint16", LMSG_UNSIGNED_ + 2}, {"uint32", LMSG_UNSIGNED_ + 4},
    {"uint64", LMSG_UNSIGNED_ + 8}, {"uint", LMSG_UNSIGNED_ + 4},   {"float", LMSG_REAL_ + 4},
    {"double", LMSG_REAL_ + 8},     {"string", LMSG_STRING_},
};

/* What the rules say, each part empty or 0 if they do not. */
typedef struct rule_parts {
    size_t kind;
    uint64_t count;
    lmsg_slice names;
    lmsg_slice range;
    size_t dots; /* where the range's ".." is */
} rule_parts;

static bool read_kind(lmsg_slice part, rule_parts *parts) {
    const lmsg_slice name = lmsg_slice_split(&part, '[');
    if (part.length > 0 &&
        (part.data[part.length - 1] != ']' ||
         !lmsg_slice_to_u64(lmsg_slice_first(part, part.length - 1), &parts->count) ||
         parts->count == 0 || parts->count > LMSG_VECTOR_LIMIT)) {
        return false;
    }
    for (size_t i = 0; i < LMSG_COUNT_OF(kind_names); i++) {
        if (lmsg_slice_equals_blind(name, lmsg_slice_of(kind_names[i].name))) {
            parts->kind = kind_names[i].kind;
            return true;
        }
    }
    return false;
}

static bool read_range(lmsg_slice part, rule_parts *parts) {
    for (size_t i = 0; i + 1 < part.length; i++) {
        if (part.data[i] == '.' && part.data[i + 1] == '.') {
            parts->range = part;
            parts->dots = i;
            return true;
        }
    }
    return false;
}

static int split_rules(lmsg_shape *shape, lmsg_slice rules, rule_parts *parts, lmsg_buffer *error) {
    while (rules.length > 0) {
        const lmsg_slice part = lmsg_slice_trim(lmsg_slice_split(&rules, ':'));
        if (lmsg_slice_is(part, "read-only")) {
            shape->read_only = true;
        } else if (part.length > 0 && memchr(part.data, '|', part.length)) {
            parts->names = part;
        } else if (!read_range(part, parts) && !read_kind(part, parts)) {
            return lmsg_invalid(error, part,
                                "is no rule; use a kind such as int, float[3] or string, "
                                "MIN..MAX, NAME|NAME or read-only");
        }
    }
    return 0;
}

static lmsg_value_type element_of(size_t kind) {
    const uint32_t size = (uint32_t)(kind & ELEMENT_SIZE_MASK);
    switch (kind - size) {
    case LMSG_BOOL_:
        return (lmsg_value_type){.kind = LMSG_VALUE_BOOL, .size = size};
    case LMSG_SIGNED_:
        return (lmsg_value_type){.kind = LMSG_VALUE_SIGNED, .size = size};
    case LMSG_UNSIGNED_:
        return (lmsg_value_type){.kind = LMSG_VALUE_UNSIGNED, .size = size};
    case LMSG_REAL_:
        return (lmsg_value_type){.kind = LMSG_VALUE_REAL, .size = size};
    default:
        return (lmsg_value_type){.kind = LMSG_VALUE_STRING, .size = sizeof(const char *)};
    }
}

/* Returns null, or what is wrong. */
static const char *settle_type(lmsg_shape *shape, const rule_parts *parts, size_t known,
                               size_t size) {
    size_t kind = parts->kind ? parts->kind : known;
    if (size == 0) {
        kind = kind == 0 && parts->names.length > 0 ? LMSG_SIGNED_ + sizeof(int32_t) : kind;
        shape->type = element_of(kind);
        shape->type.count = (uint32_t)LMSG_MAX(parts->count, 1);
        return nullptr;
    }
    if (kind == 0) {
        return "is of a kind that the compiler cannot tell; name it in the rules, as in \"float\"";
    }
    if (size > LMSG_MESSAGE_LIMIT) {
        return "is larger than 1 MiB";
    }
    if (kind == LMSG_CHARS_ || (kind == LMSG_STRING_ && known == LMSG_CHARS_)) {
        shape->type = (lmsg_value_type){LMSG_VALUE_CHARS, (uint32_t)size, 1, 0, nullptr};
        return nullptr;
    }
    if ((kind == LMSG_STRING_) != (known == LMSG_STRING_)) {
        return "is a string if, and only if, it is a char array or a char pointer";
    }
    shape->type = element_of(kind);
    shape->type.count = (uint32_t)(size / shape->type.size);
    const bool fits = lmsg_value_size(&shape->type) == size &&
                      (parts->count == 0 || parts->count == shape->type.count);
    return fits ? nullptr : "does not have the size of the kind that its rules name";
}

static int read_members(lmsg_shape *shape, lmsg_slice names, lmsg_buffer *error) {
    size_t most = 1;
    for (size_t i = 0; i < names.length; i++) {
        most += names.data[i] == '|';
    }
    lmsg_value_member *members = lmsg_allocate(most * sizeof *members + names.length + 1);
    if (!members) {
        return LMSG_ERROR_MEMORY;
    }
    shape->member_storage = members;
    shape->type.members = members;
    char *text = (char *)(members + most);
    int64_t number = 0;
    while (names.length > 0) {
        lmsg_slice stated = lmsg_slice_split(&names, '|');
        const lmsg_slice name = lmsg_slice_trim(lmsg_slice_split(&stated, '='));
        if (stated.length > 0 && !lmsg_value_parse_signed(lmsg_slice_trim(stated), &number)) {
            return lmsg_invalid(error, stated, "is not a whole number");
        }
        for (uint32_t i = 0; i < shape->type.member_count; i++) {
            if (lmsg_slice_equals_blind(name, lmsg_slice_of(members[i].name))) {
                return lmsg_invalid(error, name, "is among the names twice");
            }
        }
        members[shape->type.member_count++] =
            (lmsg_value_member){memcpy(text, name.data, name.length), number};
        text += name.length + 1;
        number = (int64_t)((uint64_t)number + 1);
    }
    return 0;
}

static bool read_bound(const lmsg_shape *shape, lmsg_slice text, lmsg_bound *bound,
                       lmsg_buffer *error) {
    const lmsg_value_type element = lmsg_shape_element(shape);
    bound->set = text.length > 0;
    return !bound->set || lmsg_value_parse(&element, text, bound->value, error);
}

static int read_bounds(lmsg_shape *shape, const rule_parts *parts, lmsg_buffer *error) {
    if (lmsg_value_is_text(&shape->type) || shape->type.kind == LMSG_VALUE_BOOL) {
        return lmsg_invalid(error, parts->range, "needs a kind of number, such as int or float");
    }
    if (!read_bound(shape, lmsg_slice_first(parts->range, parts->dots), &shape->min, error) ||
        !read_bound(shape, lmsg_slice_after(parts->range, parts->dots + 2), &shape->max, error)) {
        return LMSG_ERROR_INVALID;
    }
    if (shape->min.set && shape->max.set &&
        lmsg_value_element(&shape->type, shape->min.value, 0) >
            lmsg_value_element(&shape->type, shape->max.value, 0)) {
        return lmsg_invalid(error, parts->range, "is an empty range");
    }
    return 0;
}

int lmsg_shape_init(lmsg_shape *shape, lmsg_slice name, lmsg_slice rules, const char *help,
                    size_t kind, size_t size, lmsg_buffer *error) {
    shape->name = lmsg_slice_copy(name);
    shape->help = lmsg_slice_copy(lmsg_slice_of(help));
    if (!shape->name || !shape->help) {
        return LMSG_ERROR_MEMORY;
    }
    if (!lmsg_value_name_is_valid(shape->name)) {
        return lmsg_invalid(error, name, "is no name; " LMSG_NAME_ADVICE);
    }
    rule_parts parts = {};
    int status = split_rules(shape, rules, &parts, error);
    if (status != 0) {
        return status;
    }
    const char *fault = settle_type(shape, &parts, kind, size);
    if (fault) {
        return lmsg_invalid(error, name, fault);
    }
    if (parts.names.length > 0 && (status = read_members(shape, parts.names, error)) != 0) {
        return status;
    }
    fault = lmsg_value_type_fault(&shape->type);
    if (fault) {
        lmsg_buffer_printf(error, "%s: %s", shape->name, fault);
        return LMSG_ERROR_INVALID;
    }
    return parts.range.length > 0 ? read_bounds(shape, &parts, error) : 0;
}

void lmsg_shape_free(lmsg_shape *shape) {
    lmsg_free(shape->name);
    lmsg_free(shape->help);
    lmsg_free(shape->preset);
    lmsg_free(shape->member_storage);
    *shape = (lmsg_shape){};
}
