/* Wide strings as UTF-8. */
#include "format/operand.h"

#include "text/escape.h"

/* Encodes the next character and steps past it. Where wchar_t has 16 bits it may be a pair. */
static size_t take_character(const wchar_t **string, char bytes[LMSG_UTF8_LIMIT]) {
    uint32_t character = (uint32_t)*(*string)++;
    if (sizeof(wchar_t) == 2 && (character & 0xFC00) == 0xD800 && (**string & 0xFC00) == 0xDC00) {
        character = 0x10000 + ((character & 0x3FF) << 10) + ((uint32_t)*(*string)++ & 0x3FF);
    }
    return (size_t)(lmsg_utf8_encode(bytes, character) - bytes);
}

size_t lmsg_wide_string_length(const wchar_t *string, int32_t precision) {
    if (!string) {
        return lmsg_string_text(nullptr, precision).length;
    }
    const size_t limit = precision < 0 ? SIZE_MAX : (size_t)precision;
    size_t length = 0;
    while (length < limit && *string) {
        if (LMSG_LIKELY((uint32_t)*string < 0x80)) {
            string++;
            length++;
            continue;
        }
        char bytes[LMSG_UTF8_LIMIT];
        const size_t more = take_character(&string, bytes);
        if (more > limit - length) {
            break;
        }
        length += more;
    }
    return length;
}

void lmsg_wide_string_copy(const wchar_t *string, size_t length, char *to) {
    if (!string) {
        memcpy(to, lmsg_string_text(nullptr, -1).data, length);
        return;
    }
    while (length > 0 && *string) {
        if (LMSG_LIKELY((uint32_t)*string < 0x80)) {
            *to++ = (char)*string++;
            length--;
            continue;
        }
        char bytes[LMSG_UTF8_LIMIT];
        const size_t encoded = take_character(&string, bytes);
        const size_t kept = LMSG_MIN(encoded, length);
        memcpy(to, bytes, kept);
        to += kept;
        length -= kept;
    }
    memset(to, 0, length); /* left only if another thread has shortened the string */
}
