/* Reading JSON that was checked. Containers are walked in place, which keeps the text of every
 * value; cJSON decodes the scalars. */
#include "wire/json.h"

#include <cJSON.h>

lmsg_json_kind lmsg_json_kind_of(lmsg_json value) {
    switch (value.text.length ? value.text.data[0] : '\0') {
    case '\0':
        return LMSG_JSON_ABSENT;
    case 'n':
        return LMSG_JSON_NULL;
    case 't':
    case 'f':
        return LMSG_JSON_BOOL;
    case '"':
        return LMSG_JSON_STRING;
    case '[':
        return LMSG_JSON_ARRAY;
    case '{':
        return LMSG_JSON_OBJECT;
    default:
        return LMSG_JSON_NUMBER;
    }
}

/* A quote is escaped if an odd number of backslashes stands before it. */
static const char *closing_quote(const char *quote, const char *end) {
    const char *before;
    do {
        quote = memchr(quote + 1, '"', (size_t)(end - quote - 1));
        for (before = quote; before[-1] == '\\'; before--) {
        }
    } while ((quote - before) % 2 != 0);
    return quote;
}

/* Takes a name or a value inside a container, and the separator that follows it. */
static lmsg_json take_part(const char **cursor, const char *end) {
    const char *start = *cursor;
    const char *at = start;
    for (size_t depth = 0;; at++) {
        const char c = *at;
        if (c == '"') {
            at = closing_quote(at, end);
        } else if (c == '[' || c == '{') {
            depth++;
        } else if (depth == 0 && (c == ',' || c == ':' || c == ']' || c == '}')) {
            break;
        } else if (c == ']' || c == '}') {
            depth--;
        }
    }
    *cursor = at + 1;
    return (lmsg_json){lmsg_slice_trim((lmsg_slice){start, (size_t)(at - start)})};
}

bool lmsg_json_next(lmsg_json container, size_t *position, lmsg_json *name, lmsg_json *value) {
    const lmsg_json_kind kind = lmsg_json_kind_of(container);
    if ((kind != LMSG_JSON_ARRAY && kind != LMSG_JSON_OBJECT) ||
        *position >= container.text.length) {
        return false;
    }
    const char *end = container.text.data + container.text.length;
    const char *cursor = container.text.data + LMSG_MAX(*position, 1);
    const lmsg_json first = take_part(&cursor, end);
    if (first.text.length == 0) {
        return false;
    }
    *value = kind == LMSG_JSON_OBJECT ? take_part(&cursor, end) : first;
    if (name) {
        *name = kind == LMSG_JSON_OBJECT ? first : (lmsg_json){};
    }
    *position = (size_t)(cursor - container.text.data);
    return true;
}

lmsg_json lmsg_json_member(lmsg_json object, const char *name) {
    lmsg_json found;
    lmsg_json value;
    for (size_t at = 0; lmsg_json_next(object, &at, &found, &value);) {
        if (lmsg_json_is(found, name)) {
            return value;
        }
    }
    return (lmsg_json){};
}

void lmsg_json_members(lmsg_json object, const char *const *names, size_t count,
                       lmsg_json *values) {
    memset(values, 0, count * sizeof *values);
    lmsg_json found;
    lmsg_json value;
    for (size_t at = 0; lmsg_json_next(object, &at, &found, &value);) {
        for (size_t i = 0; i < count; i++) {
            if (values[i].text.length == 0 && lmsg_json_is(found, names[i])) {
                values[i] = value;
                break;
            }
        }
    }
}

/* ---- Scalars ---- */

static cJSON *decode(lmsg_slice scalar) {
    return cJSON_ParseWithLength(scalar.data, scalar.length);
}

bool lmsg_json_to_bool(lmsg_json value, bool *result) {
    if (lmsg_json_kind_of(value) != LMSG_JSON_BOOL) {
        return false;
    }
    *result = value.text.data[0] == 't';
    return true;
}

bool lmsg_json_to_u64(lmsg_json value, uint64_t *result) {
    return value.text.length > 0 && lmsg_slice_to_u64(value.text, result);
}

bool lmsg_json_to_i64(lmsg_json value, int64_t *result) {
    const bool negative = lmsg_slice_starts_with(value.text, LMSG_SLICE("-"));
    uint64_t magnitude;
    if (!lmsg_slice_to_u64(lmsg_slice_after(value.text, negative), &magnitude) ||
        magnitude > (uint64_t)INT64_MAX + negative) {
        return false;
    }
    *result = (int64_t)(negative ? 0 - magnitude : magnitude);
    return true;
}

bool lmsg_json_to_double(lmsg_json value, double *result) {
    cJSON *decoded = lmsg_json_kind_of(value) == LMSG_JSON_NUMBER ? decode(value.text) : nullptr;
    if (!decoded) {
        return false;
    }
    *result = decoded->valuedouble;
    cJSON_Delete(decoded);
    return true;
}

/* A string's contents. If they needed decoding they lie in *decoded, for cJSON_Delete. */
static bool contents_of(lmsg_json value, lmsg_slice *contents, cJSON **decoded) {
    if (!value.text.data || lmsg_json_kind_of(value) != LMSG_JSON_STRING) {
        return false;
    }
    *contents = (lmsg_slice){value.text.data + 1, value.text.length - 2};
    if (!memchr(contents->data, '\\', contents->length)) {
        return true;
    }
    *decoded = decode(value.text);
    *contents = lmsg_slice_of(cJSON_GetStringValue(*decoded));
    return *decoded != nullptr;
}

bool lmsg_json_to_text(lmsg_json value, lmsg_buffer *out) {
    lmsg_slice contents;
    cJSON *decoded = nullptr;
    if (!contents_of(value, &contents, &decoded)) {
        return false;
    }
    lmsg_buffer_append_slice(out, contents);
    cJSON_Delete(decoded);
    return !out->failed;
}

bool lmsg_json_is(lmsg_json value, const char *text) {
    lmsg_slice contents;
    cJSON *decoded = nullptr;
    const bool same = contents_of(value, &contents, &decoded) && lmsg_slice_is(contents, text);
    if (decoded) {
        cJSON_Delete(decoded);
    }
    return same;
}
