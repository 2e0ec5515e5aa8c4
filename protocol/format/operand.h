/* The text that %s and %ls take from their argument. A precision below 0 is none. */
#ifndef LMSG_FORMAT_OPERAND_H
#define LMSG_FORMAT_OPERAND_H

#include "base/slice.h"

#include <wchar.h>

/* Reads no byte past the precision. Null gives "(null)", or nothing if that would not fit whole. */
static inline lmsg_slice lmsg_string_text(const char *string, int32_t precision) {
    if (!string) {
        const lmsg_slice null = LMSG_SLICE("(null)");
        return (uint32_t)precision < null.length ? LMSG_SLICE("") : null;
    }
    if (precision < 0) {
        return (lmsg_slice){string, strlen(string)};
    }
    const char *end = memchr(string, '\0', (size_t)precision);
    return (lmsg_slice){string, end ? (size_t)(end - string) : (size_t)precision};
}

/* The length, as UTF-8, of the whole characters that fit the precision. */
size_t lmsg_wide_string_length(const wchar_t *string, int32_t precision);

/* Writes exactly `length` bytes of that UTF-8. */
void lmsg_wide_string_copy(const wchar_t *string, size_t length, char *to);

#endif
