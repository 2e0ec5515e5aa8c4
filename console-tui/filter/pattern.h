/* A word or a PCRE2 pattern, compiled. To a pattern, a byte that is not valid UTF-8 is a control
 * character. One thread at a time. */
#ifndef MSGCON_FILTER_PATTERN_H
#define MSGCON_FILTER_PATTERN_H

#include "base/slice.h"

typedef struct pattern pattern;

enum {
    PATTERN_LITERAL = 1 << 0, /* no character is special */
    PATTERN_BLIND = 1 << 1,   /* to letter case */
};

typedef struct pattern_error {
    size_t offset;
    char message[128];
} pattern_error;

/* Null on failure. */
pattern *pattern_compile(lmsg_slice source, uint32_t flags, pattern_error *error);
void pattern_destroy(pattern *self);

typedef enum pattern_result {
    PATTERN_ABSENT,
    PATTERN_FOUND,
    PATTERN_GAVE_UP, /* it backtracked past PCRE2's limits */
} pattern_result;

/* Looks for the first match at or after the byte `from`. A search of a text starts at 0, and
 * any other place goes on in the same text. */
pattern_result pattern_find(pattern *self, lmsg_slice text, size_t from);

/* Where in that text the last match lay. */
void pattern_place(const pattern *self, size_t *start, size_t *end);

/* Whether a word has a capital letter, in any script. */
bool pattern_has_capital(lmsg_slice word);

#endif
