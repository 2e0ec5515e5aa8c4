/* A printf format, parsed once into steps that turn a captured payload into a record's body. */
#ifndef LMSG_FORMAT_TEMPLATE_H
#define LMSG_FORMAT_TEMPLATE_H

#include "base/buffer.h"

typedef struct lmsg_template lmsg_template;

/* One block for lmsg_free, or null if memory ran out. */
lmsg_template *lmsg_template_create(lmsg_slice format);

/* Appends the body, cut and escaped. Returns false, perhaps having appended a part, if the payload
 * does not fit the format. `scratch` is any buffer of the caller's. */
bool lmsg_template_write(const lmsg_template *template, lmsg_slice payload, lmsg_buffer *scratch,
                         lmsg_buffer *out);

#endif
