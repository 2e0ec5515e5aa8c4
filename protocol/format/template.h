/* A printf format, parsed once into steps. format/body.h runs them on a captured payload. */
#ifndef LMSG_FORMAT_TEMPLATE_H
#define LMSG_FORMAT_TEMPLATE_H

#include "format/conversion.h"

enum {
    LMSG_WORD_SIZE = sizeof(uint64_t),
    LMSG_MODEST = 256, /* a width or a precision for which room is set aside in advance */
};

/* Its stars must have been filled. */
static inline bool lmsg_conversion_is_modest(const lmsg_conversion *conversion) {
    return conversion->width <= LMSG_MODEST &&
           (conversion->precision <= LMSG_MODEST || conversion->operand >= LMSG_OPERAND_STRING);
}

typedef enum lmsg_action {
    LMSG_ACTION_END,
    LMSG_ACTION_INT, /* these five have no flag or width */
    LMSG_ACTION_SIGNED,
    LMSG_ACTION_UNSIGNED,
    LMSG_ACTION_FIXED,
    LMSG_ACTION_STRING,
    LMSG_ACTION_NUMBER,    /* any other modest conversion without bytes */
    LMSG_ACTION_BYTES,     /* and with */
    LMSG_ACTION_UNBOUNDED, /* has a star or is not modest */
} lmsg_action;

/* Literal text, then a conversion. */
typedef struct lmsg_step {
    uint32_t literal_length;
    uint8_t action;
    uint8_t offset; /* of the conversion's value in the payload; its stars lie just before */
    lmsg_conversion conversion;
} lmsg_step;

typedef struct lmsg_template {
    size_t room;       /* for the literals, and each conversion if it is modest */
    size_t words_size; /* bytes of all the words that the format takes */
    bool is_plain;     /* no text of it can need an escape */
    const char *literals;
    lmsg_slice format;
    lmsg_step steps[];
} lmsg_template;

/* One block for lmsg_free, or null if memory ran out. */
lmsg_template *lmsg_template_create(lmsg_slice format);

/* The same for a call that had only `word_count` arguments, which is too few, and so copied no
 * bytes. */
lmsg_template *lmsg_template_create_partial(lmsg_slice format, size_t word_count);

#endif
