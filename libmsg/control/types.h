/* Message types. Declarations with the same name and layout share one, which lives as long as the
 * process. Any thread. */
#ifndef LMSG_CONTROL_TYPES_H
#define LMSG_CONTROL_TYPES_H

#include "control/registry.h"
#include "control/signature.h"
#include "log/log.h"

#include <lmsg.h>

typedef struct lmsg_type {
    lmsg_item item;
    lmsg_buffer key; /* the name, a zero byte and the encoded schema */
    char *channel;
    char *help;
    uint8_t level;
    bool input;
    lmsg_signature signature;
    lmsg_schema_field *fields;
    lmsg_schema schema;
    const void *sent_sources; /* for `send`, as a declaration's `sources` is for publishing */
    struct lmsg_source *all_sources; /* under the registry's lock */

    /* Changed under the bus's lock. A relaxed look only decides whether to take that. */
    struct lmsg_listener *_Atomic listeners;
} lmsg_type;

/* The declaration's type, registering it if need be. Null, with *error set, on failure. */
lmsg_type *lmsg_type_of(lmsg_type_ *declared, int *error);

/* Registers a type that libmsg itself declares, whose name a game may not use. */
int lmsg_type_declare_own(lmsg_type_ *declared);

/* Puts it on the consoles' lists, in place of any other of its name. */
int lmsg_type_list(lmsg_type *type);

/* The site for records from one line of source, remembered in *sources. Null on failure. */
const lmsg_site *lmsg_type_site(lmsg_type *type, const void **sources, const char *file,
                                uint32_t line);

#endif
