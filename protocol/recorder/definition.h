/* A site's definition: all that is constant in its records. The site table is a run of encoded
 * definitions, and a site's id is its place in that run, from 0. */
#ifndef LMSG_RECORDER_DEFINITION_H
#define LMSG_RECORDER_DEFINITION_H

#include "base/buffer.h"

typedef enum lmsg_site_kind {
    LMSG_SITE_PRINTF, /* detail is the format; the payload is as format/capture.h writes it */
    LMSG_SITE_TEXT,   /* the payload is the body, not yet escaped */
    LMSG_SITE_FIELDS, /* detail is an encoded schema, which also lays out the payload */
    LMSG_SITE_THREAD, /* detail is a thread's name; it has no entries of its own */
    LMSG_SITE_KIND_COUNT,
} lmsg_site_kind;

/* No text is escaped. */
typedef struct lmsg_definition {
    lmsg_site_kind kind;
    uint8_t level;
    lmsg_slice channel;
    lmsg_slice type;
    lmsg_slice source; /* "agent.c:88", or "-" */
    lmsg_slice detail;
} lmsg_definition;

/* Cuts the channel, type and source to LMSG_LABEL_LIMIT. */
void lmsg_definition_encode(const lmsg_definition *definition, lmsg_buffer *out);

/* Takes one definition off the front of `bytes`, which it then borrows from. False at the end and
 * on damaged bytes. */
bool lmsg_definition_decode(lmsg_slice *bytes, lmsg_definition *definition);

#endif
