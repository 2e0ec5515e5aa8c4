/* Needles: short texts, one of which must stand in a record's raw line if it is to match. They let
 * a filter leap over most of a block without parsing it. Needles ignore ASCII letter case. */
#ifndef MSGCON_FILTER_NEEDLES_H
#define MSGCON_FILTER_NEEDLES_H

#include "base/slice.h"

enum {
    NEEDLE_LIMIT = 8,
    NEEDLE_LENGTH_LIMIT = 24,
    NEEDLE_PROBES = 3,
};

typedef struct needle {
    char text[NEEDLE_LENGTH_LIMIT];
    uint8_t length;
    uint8_t probes[NEEDLE_PROBES]; /* where its rarest bytes are */
} needle;

/* With a count of 0 nothing is known, and every line must be looked at. */
typedef struct needles {
    needle items[NEEDLE_LIMIT];
    size_t count;
} needles;

/* For a word or a pattern that compiled with these PATTERN_ flags. */
needles needles_of_text(lmsg_slice source, uint32_t flags);

needles needles_of_field(lmsg_slice name);

/* For a line that must satisfy both, and for one that must satisfy either. */
void needles_and(needles *self, const needles *other);
void needles_or(needles *self, const needles *other);

/* Leaps from the start of a block of lines to the start of the first line that may matter: it holds
 * a needle or a `\x` escape, is a Dropped record or starts with `{`. It may stop early. */
typedef const char *needles_leap(const needles *self, lmsg_slice block);

/* The one for this processor, and the one for any. */
needles_leap *needles_fastest_leap(void);
needles_leap *needles_narrow_leap(void);

#endif
