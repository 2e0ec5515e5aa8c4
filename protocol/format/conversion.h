/* The grammar of a printf format. */
#ifndef LMSG_FORMAT_CONVERSION_H
#define LMSG_FORMAT_CONVERSION_H

#include "base/slice.h"

/* What a conversion takes. */
typedef enum lmsg_operand : uint8_t {
    LMSG_OPERAND_NONE,        /* %%, or what is no conversion: `text` is printed as it stands */
    LMSG_OPERAND_UNSUPPORTED, /* %m or a positional argument */
    LMSG_OPERAND_IGNORED,     /* %n, which is unsupported too but has an argument */
    LMSG_OPERAND_SIGNED,
    LMSG_OPERAND_UNSIGNED,
    LMSG_OPERAND_POINTER,
    LMSG_OPERAND_CHARACTER,
    LMSG_OPERAND_WIDE_CHARACTER,
    LMSG_OPERAND_DOUBLE,
    LMSG_OPERAND_LONG_DOUBLE, /* from here on, the argument's word points to its bytes */
    LMSG_OPERAND_STRING,
    LMSG_OPERAND_WIDE_STRING,
} lmsg_operand;

enum {
    LMSG_FLAG_LEFT = 1,
    LMSG_FLAG_PLUS = 2,
    LMSG_FLAG_BLANK = 4,
    LMSG_FLAG_ALTERNATE = 8,
    LMSG_FLAG_ZERO = 16,
    LMSG_FLAG_WIDTH_STAR = 32,
    LMSG_FLAG_PRECISION_STAR = 64,

    LMSG_NO_PRECISION = -1,
    LMSG_DEFAULT_PRECISION = 6, /* of %f, %e and %g */
};

typedef struct lmsg_conversion {
    lmsg_operand operand;
    uint8_t size; /* of an integer, in bytes */
    uint8_t flags;
    char letter;
    uint32_t width;
    int32_t precision;
} lmsg_conversion;

/* Takes one piece off the front of a format that is not empty: a run of plain text, or a
 * conversion. Returns its text. */
lmsg_slice lmsg_conversion_next(lmsg_slice *format, lmsg_conversion *conversion);

/* The arguments that it takes, stars included. */
static inline uint32_t lmsg_conversion_arguments(const lmsg_conversion *conversion) {
    return (uint32_t)((conversion->operand >= LMSG_OPERAND_IGNORED) +
                      !!(conversion->flags & LMSG_FLAG_WIDTH_STAR) +
                      !!(conversion->flags & LMSG_FLAG_PRECISION_STAR));
}

static inline bool lmsg_conversion_has_bytes(const lmsg_conversion *conversion) {
    return conversion->operand >= LMSG_OPERAND_LONG_DOUBLE;
}

/* Puts the arguments of its stars, which lead `words`, in their place. */
void lmsg_conversion_fill_stars(lmsg_conversion *conversion, const void *words);

#endif
