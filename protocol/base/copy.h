/* Copies bytes that are usually few, for paths on which a call of memcpy would be most of the cost.
 */
#ifndef LMSG_BASE_COPY_H
#define LMSG_BASE_COPY_H

#include "base/compiler.h"

#include <string.h>

/* As memcpy, but returns the copy's end. Two moves that may overlap cover each range of lengths. */
static LMSG_ALWAYS_INLINE char *lmsg_copy_few(void *to, const void *from, size_t length) {
    char *end = (char *)to + length;
    if (length >= 16 && length <= 32) {
        memcpy(to, from, 16);
        memcpy(end - 16, (const char *)from + length - 16, 16);
    } else if (length > 32 && length <= 64) {
        memcpy(to, from, 32);
        memcpy(end - 32, (const char *)from + length - 32, 32);
    } else if (length >= 8 && length < 16) {
        memcpy(to, from, 8);
        memcpy(end - 8, (const char *)from + length - 8, 8);
    } else if (length > 0) {
        memcpy(to, from, length);
    }
    return end;
}

#endif
