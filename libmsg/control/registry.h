/* The registry: commands, variables and types by name, in any letter case. Any thread.
 *
 * Items do not change once added, and whoever holds one may read it with no lock, even after it is
 * removed. */
#ifndef LMSG_CONTROL_REGISTRY_H
#define LMSG_CONTROL_REGISTRY_H

#include "base/buffer.h"

#include <stdatomic.h>

typedef enum lmsg_table {
    LMSG_TABLE_COMMANDS, /* aliases too */
    LMSG_TABLE_VARIABLES,
    LMSG_TABLE_TYPES,
    LMSG_TABLE_COUNT,
} lmsg_table;

/* The first member of whatever is registered. Its maker has the first hold. */
typedef struct lmsg_item {
    lmsg_slice name; /* terminated */
    void (*destroy)(struct lmsg_item *item);
    _Atomic uint32_t holds;
    uint32_t callbacks; /* running now; under the lock */
    bool removed;       /* the game's pointers in it are void; under the lock */
} lmsg_item;

void lmsg_item_init(lmsg_item *item, const char *name, void (*destroy)(lmsg_item *item));
void lmsg_item_hold(lmsg_item *item);
void lmsg_item_release(lmsg_item *item); /* takes null */

/* Go around each call into the game through an item. False if it has been removed. */
bool lmsg_item_enter(lmsg_item *item);
void lmsg_item_leave(lmsg_item *item);

/* Marks it removed, waits for its callbacks on other threads, and releases it. */
void lmsg_item_retire(lmsg_item *item);

/* The table takes a hold of its own. An item that has the name already gives way if `yields` is set
 * and says so; otherwise the error is LMSG_ERROR_EXISTS. */
int lmsg_registry_add(lmsg_table table, lmsg_item *item, bool (*yields)(const lmsg_item *older));
int lmsg_registry_remove(lmsg_table table, lmsg_slice name);

/* A held item, or null. */
void *lmsg_registry_find(lmsg_table table, lmsg_slice name);

/* Appends `no variable "gravty"; did you mean "gravity"?`, or other advice. */
void lmsg_registry_explain_missing(lmsg_table table, lmsg_slice name, lmsg_buffer *out);

/* Visits in no set order, under the lock. */
void lmsg_registry_each(lmsg_table table, void (*visit)(lmsg_item *item, void *user), void *user);

/* The items whose names start with a prefix, held and in order of name. */
typedef struct lmsg_items {
    lmsg_item **items;
    size_t count;
    bool failed; /* memory ran out */
} lmsg_items;

lmsg_items lmsg_registry_list(lmsg_table table, lmsg_slice prefix);
void lmsg_items_free(lmsg_items *list);

/* Also guards the little that changes in an item. Never log or call the game while holding it. */
void lmsg_registry_lock(void);
void lmsg_registry_unlock(void);

#endif
