/* Checking that text is JSON. cJSON's own check would not do: it accepts 01, bad UTF-8 and bad
 * escapes, and its tree can take forty times the size of a request. */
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

static void skip_plain(scanner *scan) {
    scan->at += lmsg_unquoted_length(rest_of(scan));
}

static bool refuse(scanner *scan, const char *cause) {
    scan->fault = cause;
    return false;
}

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
    for (skip_plain(scan); peek(scan) != '"'; skip_plain(scan)) {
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
    cJSON *decoded = cJSON_ParseWithLength(start, (size_t)(scan->at - start));
    const bool whole = decoded != nullptr;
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
    scanner scan = {start, start + text.length, nullptr};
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

bool lmsg_json_is_number(lmsg_slice text) {
    scanner scan = {text.data, text.data + text.length, nullptr};
    return check_number(&scan) && scan.at == scan.end;
}
