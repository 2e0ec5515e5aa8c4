/* Comparing, splitting and copying slices. */
#include "base/slice.h"

#include "base/allocate.h"
#include "base/compiler.h"

#include <stdckdint.h>

int lmsg_slice_compare_blind(lmsg_slice a, lmsg_slice b) {
    const size_t shared = LMSG_MIN(a.length, b.length);
    for (size_t i = 0; i < shared; i++) {
        const int difference = (uint8_t)lmsg_lower(a.data[i]) - (uint8_t)lmsg_lower(b.data[i]);
        if (difference != 0) {
            return difference;
        }
    }
    return (a.length > b.length) - (a.length < b.length);
}

bool lmsg_slice_equals_blind(lmsg_slice a, lmsg_slice b) {
    return a.length == b.length && lmsg_slice_compare_blind(a, b) == 0;
}

bool lmsg_slice_starts_with_blind(lmsg_slice slice, lmsg_slice prefix) {
    return lmsg_slice_equals_blind(lmsg_slice_first(slice, prefix.length), prefix);
}

bool lmsg_slice_is_within(lmsg_slice name, lmsg_slice parent) {
    return lmsg_slice_starts_with_blind(name, parent) &&
           (name.length == parent.length || name.data[parent.length] == '.');
}

lmsg_slice lmsg_slice_split(lmsg_slice *rest, char separator) {
    const char *found = rest->length ? memchr(rest->data, separator, rest->length) : nullptr;
    const lmsg_slice head = {rest->data, found ? (size_t)(found - rest->data) : rest->length};
    *rest = lmsg_slice_after(*rest, head.length + 1);
    return head;
}

static bool is_space(char c) {
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

lmsg_slice lmsg_slice_trim(lmsg_slice slice) {
    while (slice.length > 0 && is_space(slice.data[0])) {
        slice = lmsg_slice_after(slice, 1);
    }
    while (slice.length > 0 && is_space(slice.data[slice.length - 1])) {
        slice.length--;
    }
    return slice;
}

bool lmsg_slice_to_u64(lmsg_slice slice, uint64_t *number) {
    uint64_t value = 0;
    for (size_t i = 0; i < slice.length; i++) {
        const uint64_t digit = (uint64_t)(uint8_t)slice.data[i] - '0';
        if (digit > 9 || ckd_mul(&value, value, 10) || ckd_add(&value, value, digit)) {
            return false;
        }
    }
    *number = value;
    return slice.length > 0;
}

char *lmsg_slice_copy(lmsg_slice slice) {
    char *copy = lmsg_allocate(slice.length + 1);
    if (copy && slice.length > 0) {
        memcpy(copy, slice.data, slice.length);
    }
    return copy;
}
