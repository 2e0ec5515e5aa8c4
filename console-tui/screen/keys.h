/* The one table of keys. It drives the input, the hints, the help screen and, through a test, the
 * manual. */
#ifndef MSGCON_SCREEN_KEYS_H
#define MSGCON_SCREEN_KEYS_H

#include "base/slice.h"

typedef struct console console;

typedef void action(console *self, int32_t argument);

/* Where a key works. Those from CONTEXT_LOG to CONTEXT_HELP are also what can have the focus. */
typedef enum key_context {
    CONTEXT_MOVING, /* in any pane */
    CONTEXT_ANYWHERE,
    CONTEXT_LOG,
    CONTEXT_CHANNELS,
    CONTEXT_VARIABLES,
    CONTEXT_CHART,
    CONTEXT_GAMES,
    CONTEXT_HELP,
    CONTEXT_PROMPT,
    CONTEXT_COUNT,
} key_context;

typedef struct key_binding {
    key_context context;
    int32_t argument;
    const char *keys; /* names between blanks; or a range, whose number becomes the argument */
    action *run;
    const char *help;
} key_binding;

extern const key_binding key_bindings[];
extern const size_t key_binding_count;

/* What the bottom line offers, most important first. */
typedef struct key_hint {
    key_context context;
    const char *key;
    const char *label;
} key_hint;

extern const key_hint key_hints[];
extern const size_t key_hint_count;

const char *keys_context_title(key_context context);

/* The binding of a key while something has the focus, or null; and the argument to run it with. */
const key_binding *keys_find(key_context focus, lmsg_slice name, int32_t *argument);

#endif
