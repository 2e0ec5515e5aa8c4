/* The pool that messages live in while they are queued or kept. Its slots keep their memory, so a
 * steady game allocates nothing. The caller does the locking. */
#ifndef LMSG_CONTROL_POOL_H
#define LMSG_CONTROL_POOL_H

#include "control/types.h"

/* Slots are numbered from 1, so that 0 is none. */
typedef struct lmsg_slot {
    char *message; /* the struct, a zero, and the texts it points to; it stays put while held */
    lmsg_type *type;
    uint32_t size;
    uint32_t capacity;
    uint32_t holds;
    uint32_t generation;
    uint32_t next; /* its holder's to use */
    bool sent;
} lmsg_slot;

/* A zeroed pool is ready. */
typedef struct lmsg_pool {
    lmsg_slot *slots;
    size_t count;
    size_t capacity;
    size_t used_bytes;
    size_t spare_bytes; /* all that slots have beyond their messages */
    uint32_t first_free;
} lmsg_pool;

/* Copies a message into a slot with one hold. Returns 0 or an error. */
int lmsg_pool_put(lmsg_pool *pool, lmsg_type *type, const void *message, uint32_t *number);

/* Good until the next put. */
static inline lmsg_slot *lmsg_pool_slot(const lmsg_pool *pool, uint32_t number) {
    return &pool->slots[number - 1];
}

void lmsg_pool_release(lmsg_pool *pool, uint32_t number);

lmsg_handle lmsg_pool_handle(const lmsg_pool *pool, uint32_t number);

/* The number of a handle's slot, or 0 if the handle is stale. */
uint32_t lmsg_pool_find(const lmsg_pool *pool, lmsg_handle handle);

#endif
