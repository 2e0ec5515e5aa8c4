/* Values from text, and what to tell a user whose text is no value. */
#include "format/value.h"

#include "base/suggest.h"
#include "format/digits.h"
#include "format/element.h"
#include "format/numeral.h"
#include "text/escape.h"

enum {
    SHOWN_BYTES = 40,
    SHOWN_MEMBERS = 12,
};

static lmsg_reading read_bool(lmsg_slice text, uint64_t *word) {
    static const char *const NAMES[] = {"false", "true", "off", "on", "no", "yes", "0", "1"};
    for (size_t i = 0; i < LMSG_COUNT_OF(NAMES); i++) {
        if (lmsg_slice_equals_blind(text, lmsg_slice_of(NAMES[i]))) {
            *word = i % 2;
            return LMSG_READING_GOOD;
        }
    }
    return LMSG_READING_JUNK;
}

/* One spelt exactly so wins over one that differs in case. */
static const lmsg_value_member *member_named(const lmsg_value_type *type, lmsg_slice name) {
    const lmsg_value_member *found = nullptr;
    for (uint32_t i = 0; i < type->member_count; i++) {
        const lmsg_slice candidate = lmsg_slice_of(type->members[i].name);
        if (lmsg_slice_equals(candidate, name)) {
            return &type->members[i];
        }
        found = !found && lmsg_slice_equals_blind(candidate, name) ? &type->members[i] : found;
    }
    return found;
}

static lmsg_reading read_integer(const lmsg_value_type *type, lmsg_slice text, uint64_t *word) {
    return lmsg_numeral_integer(text, type->size, type->kind == LMSG_VALUE_SIGNED, word);
}

static lmsg_reading read_member(const lmsg_value_type *type, lmsg_slice text, uint64_t *word) {
    const lmsg_value_member *member = member_named(type, text);
    if (member) {
        *word = (uint64_t)member->number;
        return LMSG_READING_GOOD;
    }
    const bool is_unnamed = lmsg_slice_starts_with(text, LMSG_SLICE("?"));
    const bool is_good =
        read_integer(type, lmsg_slice_after(text, is_unnamed), word) == LMSG_READING_GOOD &&
        (is_unnamed || lmsg_value_find_member(type, *word));
    return is_good ? LMSG_READING_GOOD : LMSG_READING_JUNK;
}

static lmsg_reading read_element(const lmsg_value_type *type, lmsg_slice text, uint64_t *word) {
    if (type->kind == LMSG_VALUE_BOOL) {
        return read_bool(text, word);
    }
    if (type->kind == LMSG_VALUE_REAL) {
        return lmsg_numeral_real(text, type->size, word);
    }
    return type->member_count > 0 ? read_member(type, text, word) : read_integer(type, text, word);
}

static void quote(lmsg_buffer *error, lmsg_slice text) {
    lmsg_escape_quoted(error, lmsg_utf8_first(text, SHOWN_BYTES));
    lmsg_buffer_append_text(error, text.length > SHOWN_BYTES ? "..." : "");
}

static void explain_members(lmsg_buffer *error, const lmsg_value_type *type, lmsg_slice text) {
    lmsg_suggestion suggestion = {.typed = text};
    lmsg_buffer_append_text(error, " is not one of ");
    for (uint32_t i = 0; i < type->member_count; i++) {
        lmsg_suggestion_consider(&suggestion, lmsg_slice_of(type->members[i].name));
        if (i <= SHOWN_MEMBERS) {
            lmsg_buffer_append_text(error, i > 0 ? ", " : "");
            lmsg_buffer_append_text(error, i < SHOWN_MEMBERS ? type->members[i].name : "...");
        }
    }
    lmsg_suggestion_append(&suggestion, error);
}

static void explain_integer_range(lmsg_buffer *error, const lmsg_value_type *type) {
    const bool is_signed = type->kind == LMSG_VALUE_SIGNED;
    const uint64_t most = lmsg_low_unsigned(UINT64_MAX, type->size) >> is_signed;
    lmsg_buffer_append_text(error, " is out of range; use ");
    lmsg_value_write_signed(error, is_signed ? -(int64_t)most - 1 : 0);
    lmsg_buffer_append_text(error, " to ");
    lmsg_value_write_unsigned(error, most);
}

static void explain(lmsg_buffer *error, const lmsg_value_type *type, lmsg_slice text,
                    lmsg_reading reading) {
    const bool is_real = type->kind == LMSG_VALUE_REAL;
    quote(error, text);
    if (type->kind == LMSG_VALUE_BOOL) {
        lmsg_buffer_append_text(error, " is not a bool; use true or false");
    } else if (type->member_count > 0) {
        explain_members(error, type, text);
    } else if (reading == LMSG_READING_JUNK) {
        const bool has_comma = text.length > 0 && memchr(text.data, ',', text.length);
        lmsg_buffer_append_text(error, is_real ? " is not a number" : " is not a whole number");
        lmsg_buffer_append_text(error, is_real && has_comma ? "; decimals take a point" : "");
    } else if (is_real) {
        lmsg_buffer_printf(error, " is out of range for a %s",
                           type->size == sizeof(float) ? "float" : "double");
    } else {
        explain_integer_range(error, type);
    }
}

static bool parse_text(const lmsg_value_type *type, lmsg_slice text, void *value,
                       lmsg_buffer *error) {
    text = text.data ? text : LMSG_SLICE("");
    const bool has_zero = memchr(text.data, '\0', text.length);
    if (has_zero || (type->kind == LMSG_VALUE_CHARS && text.length >= type->size)) {
        if (error && has_zero) {
            lmsg_buffer_append_text(error, "a string cannot hold a zero byte");
        } else if (error) {
            quote(error, text);
            lmsg_buffer_printf(error, " is too long: %zu bytes, where %zu fit", text.length,
                               lmsg_value_size(type) - 1);
        }
        return false;
    }
    if (type->kind == LMSG_VALUE_STRING) {
        memcpy(value, &text.data, sizeof text.data);
    } else {
        memmove(value, text.data, text.length);
        memset((char *)value + text.length, 0, type->size - text.length);
    }
    return true;
}

static bool has_all_elements(const lmsg_value_type *type, lmsg_slice text, lmsg_buffer *error) {
    size_t count = 1;
    for (size_t i = 0; i < text.length; i++) {
        count += text.data[i] == ',';
    }
    if (count != type->count && error) {
        quote(error, text);
        lmsg_buffer_printf(error, " is not %u values with commas between them",
                           (unsigned)type->count);
    }
    return count == type->count;
}

bool lmsg_value_parse(const lmsg_value_type *type, lmsg_slice text, void *value,
                      lmsg_buffer *error) {
    if (lmsg_value_is_text(type)) {
        return parse_text(type, text, value, error);
    }
    if (type->count > 1 && !has_all_elements(type, text, error)) {
        return false;
    }
    uint64_t words[LMSG_VECTOR_LIMIT];
    for (uint32_t i = 0; i < type->count; i++) {
        const lmsg_slice part =
            type->count > 1 ? lmsg_slice_trim(lmsg_slice_split(&text, ',')) : text;
        const lmsg_reading reading = read_element(type, part, &words[i]);
        if (reading != LMSG_READING_GOOD) {
            if (error) {
                explain(error, type, part, reading);
            }
            return false;
        }
    }
    for (uint32_t i = 0; i < type->count; i++) {
        lmsg_element_store((char *)value + (size_t)i * type->size, type->size, words[i]);
    }
    return true;
}

bool lmsg_value_parse_signed(lmsg_slice text, int64_t *number) {
    return lmsg_value_parse(&LMSG_VALUE_SCALAR(LMSG_VALUE_SIGNED, *number), text, number, nullptr);
}

bool lmsg_value_parse_unsigned(lmsg_slice text, uint64_t *number) {
    return lmsg_value_parse(&LMSG_VALUE_SCALAR(LMSG_VALUE_UNSIGNED, *number), text, number,
                            nullptr);
}

bool lmsg_value_parse_float(lmsg_slice text, float *number) {
    return lmsg_value_parse(&LMSG_VALUE_SCALAR(LMSG_VALUE_REAL, *number), text, number, nullptr);
}

bool lmsg_value_parse_double(lmsg_slice text, double *number) {
    return lmsg_value_parse(&LMSG_VALUE_SCALAR(LMSG_VALUE_REAL, *number), text, number, nullptr);
}
