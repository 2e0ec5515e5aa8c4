/* Message types. Declarations with the same name and layout share one, which lives as long as the
 * process. Any thread. */
#ifndef LMSG_CONTROL_TYPES_H
#define LMSG_CONTROL_TYPES_H

#include "control/registry.h"
#include "control/signature.h"
#include "log/log.h"

#include <lmsg.h>

enum {
    LMSG_SOURCE_BRANCHES = 16
};

/* A line of source that publishes a type. Those of one declaration form a tree, in which the digits
 * of a line's number choose the way. */
typedef struct lmsg_source {
    uintptr_t file; /* only compared: its module may be gone */
    uint32_t line;
    const lmsg_site *site;
    struct lmsg_source *next_of_type;
    struct lmsg_source *_Atomic branches[LMSG_SOURCE_BRANCHES];
} lmsg_source;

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

/* Registers a type that libmsg itself declares, whose name a game may not use. */
int lmsg_type_declare_own(lmsg_type_ *declared);

/* Puts it on the consoles' lists, in place of any other of its name. */
int lmsg_type_list(lmsg_type *type);

/* The public header has no atomic types. Both fields are stored with release and loaded with
 * acquire, so that another thread sees what they point to whole. */
static inline lmsg_type *_Atomic *lmsg_type_registered(lmsg_type_ *declared) {
    return (lmsg_type * _Atomic *)&declared->registered;
}

static inline lmsg_source *_Atomic *lmsg_type_sources(const void **sources) {
    return (lmsg_source * _Atomic *)(uintptr_t)sources;
}

/* The slow halves of what follows. */
int lmsg_type_declare_late(lmsg_type_ *declared);
const lmsg_site *lmsg_type_add_source(lmsg_type *type, const void **sources, const char *file,
                                      uint32_t line);

/* The declaration's type, registering it if need be. Null, with *error set, on failure. */
static inline lmsg_type *lmsg_type_of(lmsg_type_ *declared, int *error) {
    lmsg_type *type = atomic_load_explicit(lmsg_type_registered(declared), memory_order_acquire);
    if (LMSG_LIKELY(type && !lmsg_log_forked)) {
        return type;
    }
    *error = lmsg_type_declare_late(declared);
    return *error == 0 ? atomic_load_explicit(lmsg_type_registered(declared), memory_order_acquire)
                       : nullptr;
}

/* Null if the tree at *link has no such source, and then *link is where it belongs. */
static inline lmsg_source *lmsg_source_find(lmsg_source *_Atomic **link, const char *file,
                                            uint32_t line) {
    for (uint32_t way = line;; way /= LMSG_SOURCE_BRANCHES) {
        lmsg_source *source = atomic_load_explicit(*link, memory_order_acquire);
        if (!source || LMSG_LIKELY(source->line == line && source->file == (uintptr_t)file)) {
            return source;
        }
        *link = &source->branches[way % LMSG_SOURCE_BRANCHES];
    }
}

/* The site for records from one line of source, remembered in *sources. Null on failure. */
static inline const lmsg_site *lmsg_type_site(lmsg_type *type, const void **sources,
                                              const char *file, uint32_t line) {
    lmsg_source *_Atomic *link = lmsg_type_sources(sources);
    const lmsg_source *source = lmsg_source_find(&link, file, line);
    return LMSG_LIKELY(source) ? source->site : lmsg_type_add_source(type, sources, file, line);
}

#endif
