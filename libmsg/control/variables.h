/* Variables: names bound to the game's memory, or made from a console. */
#ifndef LMSG_CONTROL_VARIABLES_H
#define LMSG_CONTROL_VARIABLES_H

#include "control/registry.h"
#include "control/shape.h"

typedef struct lmsg_variable {
    lmsg_item item;
    lmsg_shape shape;
    void *address; /* the game's; null for one that a console defined */
    char *rules;   /* of one that a console defined; otherwise null */
    void (*changed)(const char *name, void *user);
    void *user;
    char *preset; /* the default */
    char *seen;   /* the value when the game's thread last looked; under the registry's lock */
} lmsg_variable;

/* Makes a variable that has no memory in the game, in place of an earlier such one. Returns 0, or
 * an error with its cause. */
int lmsg_variable_define(lmsg_slice name, lmsg_slice rules, lmsg_slice value, lmsg_buffer *error);

/* Replaces `value` with the variable's bytes: the game's own if `live`, which only the game's
 * thread may ask for, and otherwise those last seen. False if memory ran out. */
bool lmsg_variable_read(lmsg_variable *variable, bool live, lmsg_buffer *value);

/* The game's thread. Stores a value, and tells the game if it is a new one. */
void lmsg_variable_write(lmsg_variable *variable, const void *value);

bool lmsg_variable_is_default(const lmsg_variable *variable, const void *value);

/* The game's thread. Looks at the variables named, each followed by a zero byte, or at all. */
void lmsg_variables_refresh(lmsg_slice names);

static inline void lmsg_variable_release(lmsg_variable *variable) {
    lmsg_item_release(variable ? &variable->item : nullptr);
}

#endif
