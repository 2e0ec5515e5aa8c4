/* Reading JSON. Containers are walked in place, because a tree of cJSON nodes would take forty
 * times the size of a hostile request, and would lose the text of its numbers. cJSON decodes the
 * scalars, once the forms that it wrongly accepts have been ruled out. */
#include "wire/json.h"

#include "base/bounds.h"
#include "text/escape.h"

#include <cJSON.h>

typedef struct scanner {
    const char *at;
    const char *end;
    const char *fault;
} scanner;

static char peek(const scanner *scan) {
    return (char)(scan->at < scan->end ? *scan->at : '\0');
}

static lmsg_slice rest_of(const scanner *scan) {
    return (lmsg_slice){scan->at, (size_t)(scan->end - scan->at)};
}

static bool take_one_of(scanner *scan, const char *choices) {
    const char next = peek(scan);
    for (; *choices; choices++) {
        if (next == *choices) {
            scan->at++;
            return true;
        }
    }
    return false;
}

static void skip_space(scanner *scan) {
    while (peek(scan) <= ' ' && take_one_of(scan, " \t\r\n")) {
    }
}

static bool refuse(scanner *scan, const char *cause) {
    scan->fault = cause;
    return false;
}

static cJSON *decode(lmsg_slice scalar) {
    return cJSON_ParseWithLength(scalar.data, scalar.length);
}

/* ---- Checking ---- */

static bool check_digits(scanner *scan) {
    const char *start = scan->at;
    while (peek(scan) >= '0' && peek(scan) <= '9') {
        scan->at++;
    }
    return scan->at > start || refuse(scan, "expected a digit");
}

static bool check_number(scanner *scan) {
    take_one_of(scan, "-");
    if (!take_one_of(scan, "0") && !check_digits(scan)) {
        return false;
    }
    if (take_one_of(scan, ".") && !check_digits(scan)) {
        return false;
    }
    if (take_one_of(scan, "eE")) {
        take_one_of(scan, "+-");
        return check_digits(scan);
    }
    return true;
}

static bool check_code_unit(scanner *scan) {
    if (!take_one_of(scan, "u")) {
        return refuse(scan, "unknown escape");
    }
    for (int i = 0; i < 4; i++) {
        if (!take_one_of(scan, "0123456789abcdefABCDEF")) {
            return refuse(scan, "expected four hexadecimal digits");
        }
    }
    return memcmp(scan->at - 4, "0000", 4) != 0 || refuse(scan, "\\u0000 is not allowed");
}

static bool check_string(scanner *scan) {
    const char *start = scan->at++;
    bool has_code_units = false;
    while (peek(scan) != '"') {
        const uint8_t byte = (uint8_t)peek(scan);
        if (byte < ' ') {
            return refuse(scan, scan->at == scan->end ? "a string is not closed"
                                                      : "a control character must be escaped");
        }
        uint32_t character;
        const size_t size = byte < 0x80 ? 1 : lmsg_utf8_decode(rest_of(scan), &character);
        if (size == 0) {
            return refuse(scan, "not valid UTF-8");
        }
        scan->at += size;
        if (byte == '\\' && !take_one_of(scan, "\"\\/bfnrt")) {
            has_code_units = true;
            if (!check_code_unit(scan)) {
                return false;
            }
        }
    }
    scan->at++;
    if (!has_code_units) {
        return true;
    }
    cJSON *decoded = decode((lmsg_slice){start, (size_t)(scan->at - start)});
    const bool whole = decoded != NULL;
    cJSON_Delete(decoded);
    return whole || refuse(scan, "half of a surrogate pair stands alone");
}

static bool check_word(scanner *scan, lmsg_slice word) {
    if (!lmsg_slice_starts_with(rest_of(scan), word)) {
        return refuse(scan, "expected a value");
    }
    scan->at += word.length;
    return true;
}

static bool check_name(scanner *scan) {
    skip_space(scan);
    if (peek(scan) != '"') {
        return refuse(scan, "expected a name in double quotes");
    }
    if (!check_string(scan)) {
        return false;
    }
    skip_space(scan);
    return take_one_of(scan, ":") || refuse(scan, "expected a colon");
}

static bool check_value(scanner *scan, size_t depth);

static bool check_container(scanner *scan, size_t depth) {
    if (depth == 0) {
        return refuse(scan, "nested more than 64 deep");
    }
    const bool is_object = *scan->at++ == '{';
    const char *closer = is_object ? "}" : "]";
    skip_space(scan);
    if (take_one_of(scan, closer)) {
        return true;
    }
    do {
        if ((is_object && !check_name(scan)) || !check_value(scan, depth - 1)) {
            return false;
        }
        skip_space(scan);
    } while (take_one_of(scan, ","));
    return take_one_of(scan, closer) || refuse(scan, "expected a comma or a closing bracket");
}

static bool check_value(scanner *scan, size_t depth) {
    skip_space(scan);
    const char first = peek(scan);
    switch (first) {
    case '{':
    case '[':
        return check_container(scan, depth);
    case '"':
        return check_string(scan);
    case 't':
        return check_word(scan, LMSG_SLICE("true"));
    case 'f':
        return check_word(scan, LMSG_SLICE("false"));
    default:
        return first == '-' || (first >= '0' && first <= '9')
                   ? check_number(scan)
                   : check_word(scan, LMSG_SLICE("null"));
    }
}

bool lmsg_json_parse_to_depth(lmsg_slice text, size_t depth, lmsg_json *value,
                              lmsg_json_error *error) {
    const char *start = text.data ? text.data : "";
    scanner scan = {start, start + text.length, NULL};
    if (check_value(&scan, depth)) {
        skip_space(&scan);
        if (scan.at == scan.end) {
            value->text = lmsg_slice_trim(text);
            return true;
        }
        scan.fault = "text follows the value";
    }
    if (error) {
        *error = (lmsg_json_error){scan.fault, (size_t)(scan.at - start)};
    }
    return false;
}

bool lmsg_json_parse(lmsg_slice text, lmsg_json *value, lmsg_json_error *error) {
    return lmsg_json_parse_to_depth(text, LMSG_DEPTH_LIMIT, value, error);
}

/* ---- Walking text that was checked ---- */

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

/* Takes a name or a value inside a container, and the separator that follows it. */
static lmsg_json take_part(scanner *scan) {
    const char *start = scan->at;
    const char *at = start;
    for (size_t depth = 0;; at++) {
        const char c = *at;
        if (c == '"') {
            for (at++; *at != '"'; at++) {
                at += *at == '\\';
            }
        } else if (c == '[' || c == '{') {
            depth++;
        } else if (depth == 0 && (c == ',' || c == ':' || c == ']' || c == '}')) {
            break;
        } else if (c == ']' || c == '}') {
            depth--;
        }
    }
    scan->at = at + 1;
    return (lmsg_json){lmsg_slice_trim((lmsg_slice){start, (size_t)(at - start)})};
}

bool lmsg_json_next(lmsg_json container, size_t *position, lmsg_json *name, lmsg_json *value) {
    const lmsg_json_kind kind = lmsg_json_kind_of(container);
    if ((kind != LMSG_JSON_ARRAY && kind != LMSG_JSON_OBJECT) ||
        *position >= container.text.length) {
        return false;
    }
    scanner scan = {.at = container.text.data + LMSG_MAX(*position, 1)};
    const lmsg_json first = take_part(&scan);
    if (first.text.length == 0) {
        return false;
    }
    *value = kind == LMSG_JSON_OBJECT ? take_part(&scan) : first;
    if (name) {
        *name = kind == LMSG_JSON_OBJECT ? first : (lmsg_json){0};
    }
    *position = (size_t)(scan.at - container.text.data);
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
    return (lmsg_json){0};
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
    cJSON *decoded = lmsg_json_kind_of(value) == LMSG_JSON_NUMBER ? decode(value.text) : NULL;
    if (!decoded) {
        return false;
    }
    *result = decoded->valuedouble;
    cJSON_Delete(decoded);
    return true;
}

/* A string's contents. If they needed decoding they lie in *decoded, for cJSON_Delete. */
static bool contents_of(lmsg_json value, lmsg_slice *contents, cJSON **decoded) {
    if (lmsg_json_kind_of(value) != LMSG_JSON_STRING) {
        return false;
    }
    *contents = (lmsg_slice){value.text.data + 1, value.text.length - 2};
    if (!memchr(contents->data, '\\', contents->length)) {
        return true;
    }
    *decoded = decode(value.text);
    *contents = lmsg_slice_of(cJSON_GetStringValue(*decoded));
    return *decoded != NULL;
}

bool lmsg_json_to_text(lmsg_json value, lmsg_buffer *out) {
    lmsg_slice contents;
    cJSON *decoded = NULL;
    if (!contents_of(value, &contents, &decoded)) {
        return false;
    }
    lmsg_buffer_append_slice(out, contents);
    cJSON_Delete(decoded);
    return !out->failed;
}

bool lmsg_json_is(lmsg_json value, const char *text) {
    lmsg_slice contents;
    cJSON *decoded = NULL;
    const bool same = contents_of(value, &contents, &decoded) && lmsg_slice_is(contents, text);
    if (decoded) {
        cJSON_Delete(decoded);
    }
    return same;
}
