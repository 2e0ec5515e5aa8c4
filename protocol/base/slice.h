/* A borrowed run of bytes, with no terminator. "Blind" means blind to ASCII letter case. */
#ifndef LMSG_BASE_SLICE_H
#define LMSG_BASE_SLICE_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct lmsg_slice {
    const char *data;
    size_t length;
} lmsg_slice;

#define LMSG_SLICE(literal) ((lmsg_slice){"" literal, sizeof(literal) - 1})

/* The two arguments of a "%.*s". */
#define LMSG_SLICE_ARGUMENTS(slice) (int)(slice).length, (slice).data ? (slice).data : ""

/* A null text gives the empty slice. */
static inline lmsg_slice lmsg_slice_of(const char *text) {
    return (lmsg_slice){text ? text : "", text ? strlen(text) : 0};
}

static inline bool lmsg_slice_equals(lmsg_slice a, lmsg_slice b) {
    return a.length == b.length && (a.length == 0 || memcmp(a.data, b.data, a.length) == 0);
}

static inline bool lmsg_slice_is(lmsg_slice slice, const char *text) {
    return lmsg_slice_equals(slice, lmsg_slice_of(text));
}

/* The first `count` bytes, or all of a shorter slice. */
static inline lmsg_slice lmsg_slice_first(lmsg_slice slice, size_t count) {
    return (lmsg_slice){slice.data, count < slice.length ? count : slice.length};
}

/* What follows the first `count` bytes; empty for a shorter slice. */
static inline lmsg_slice lmsg_slice_after(lmsg_slice slice, size_t count) {
    count = count < slice.length ? count : slice.length;
    return count ? (lmsg_slice){slice.data + count, slice.length - count} : slice;
}

static inline bool lmsg_slice_starts_with(lmsg_slice slice, lmsg_slice prefix) {
    return lmsg_slice_equals(lmsg_slice_first(slice, prefix.length), prefix);
}

static inline char lmsg_lower(char c) {
    return (char)(c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c);
}

/* Orders as strcmp does. */
int lmsg_slice_compare_blind(lmsg_slice a, lmsg_slice b);
bool lmsg_slice_equals_blind(lmsg_slice a, lmsg_slice b);
bool lmsg_slice_starts_with_blind(lmsg_slice slice, lmsg_slice prefix);

/* Whether a dotted name is `parent` or lies below it, blind: "ai" holds "ai.path" but not "aim". */
bool lmsg_slice_is_within(lmsg_slice name, lmsg_slice parent);

/* Returns what stands before the first separator, or everything, and leaves in `rest` what follows
 * the separator. */
lmsg_slice lmsg_slice_split(lmsg_slice *rest, char separator);

/* Without leading and trailing blanks, tabs and line ends. */
lmsg_slice lmsg_slice_trim(lmsg_slice slice);

/* Reads decimal digits and nothing else. False if there are none, or too many. */
bool lmsg_slice_to_u64(lmsg_slice slice, uint64_t *number);

/* A terminated copy for lmsg_free, or null. */
char *lmsg_slice_copy(lmsg_slice slice);

#endif
