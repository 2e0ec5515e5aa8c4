/* A signature: the arguments of a command or the fields of a type, and how words fill them. */
#ifndef LMSG_CONTROL_SIGNATURE_H
#define LMSG_CONTROL_SIGNATURE_H

#include "control/shape.h"
#include "format/schema.h"
#include "text/words.h"

/* What a word of the form NAME=VALUE means. */
typedef enum lmsg_naming {
    LMSG_NAMING_KNOWN,  /* it names an argument if there is one of that name, and is data if not */
    LMSG_NAMING_NEVER,  /* it is data */
    LMSG_NAMING_ALWAYS, /* it names a field, which must exist */
} lmsg_naming;

typedef struct lmsg_signature {
    lmsg_shape *shapes;
    size_t count; /* at most LMSG_FIELD_LIMIT */
    lmsg_naming naming;
} lmsg_signature;

/* Reads a command's argument list. Returns 0 or an error; free the signature either way. */
int lmsg_signature_read(lmsg_signature *signature, const char *arguments, lmsg_buffer *error);
void lmsg_signature_free(lmsg_signature *signature);

/* A shape's index, or the count if none has that name. */
size_t lmsg_signature_find(const lmsg_signature *signature, lmsg_slice name);

/* Appends " PREFAB [X] [Y]". */
void lmsg_signature_write_usage(lmsg_buffer *out, const lmsg_signature *signature);

/* Which word each shape got. Start with a zeroed one. */
typedef struct lmsg_filling {
    const char *texts[LMSG_FIELD_LIMIT]; /* null if it got none */
    const lmsg_word *rest;               /* the first word of a "..." that was not named */
} lmsg_filling;

/* The index of the shape that a next word would fill, or the count if none; *named says whether it
 * does so by name. */
size_t lmsg_signature_place(const lmsg_signature *signature, const lmsg_filling *filling,
                            const lmsg_word *word, bool *named);

/* Hands out the words, without reading their values. False, with the cause, if one has no place. */
bool lmsg_signature_fill(const lmsg_signature *signature, const lmsg_word *words, size_t count,
                         lmsg_filling *filling, lmsg_buffer *error);

#endif
