/* The pool that messages live in while they are queued or kept. Its slots keep their memory, so a
 * steady game allocates nothing. The caller does the locking. */
#ifndef LMSG_CONTROL_POOL_H
#define LMSG_CONTROL_POOL_H

#include "base/bounds.h"
#include "base/copy.h"
#include "control/types.h"

enum {
    LMSG_POOL_BYTE_LIMIT = 64 * LMSG_MIB
};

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

/* Good until the next put. */
static inline lmsg_slot *lmsg_pool_slot(const lmsg_pool *pool, uint32_t number) {
    return &pool->slots[number - 1];
}

/* The slow parts of lmsg_pool_put. Making room leaves a free slot of that size first in line. */
size_t lmsg_pool_measure_texts(const lmsg_schema *schema, const void *message);
void lmsg_pool_copy_texts(const lmsg_schema *schema, char *copy);
int lmsg_pool_make_room(lmsg_pool *pool, size_t size);

/* Copies a message into a slot with one hold. Returns 0 or an error. */
static inline int lmsg_pool_put(lmsg_pool *pool, lmsg_type *type, const void *message,
                                uint32_t *number) {
    const lmsg_schema *schema = &type->schema;
    const size_t size = schema->size + 1 +
                        (schema->string_count > 0 ? lmsg_pool_measure_texts(schema, message) : 0);
    if (LMSG_UNLIKELY(!pool->first_free ||
                      size > lmsg_pool_slot(pool, pool->first_free)->capacity ||
                      size > LMSG_POOL_BYTE_LIMIT - pool->used_bytes)) {
        const int status = lmsg_pool_make_room(pool, size);
        if (status != 0) {
            return status;
        }
    }
    *number = pool->first_free;
    lmsg_slot *slot = lmsg_pool_slot(pool, pool->first_free);
    pool->first_free = slot->next;
    pool->used_bytes += size;
    pool->spare_bytes -= size;
    slot->type = type;
    slot->size = (uint32_t)size;
    slot->holds = 1;
    slot->next = 0;
    /* The zero stops a listener that reads a full char array as a terminated one. */
    *lmsg_copy_few(slot->message, message, schema->size) = '\0';
    if (schema->string_count > 0) {
        lmsg_pool_copy_texts(schema, slot->message);
    }
    return 0;
}

void lmsg_pool_release(lmsg_pool *pool, uint32_t number);

lmsg_handle lmsg_pool_handle(const lmsg_pool *pool, uint32_t number);

/* The number of a handle's slot, or 0 if the handle is stale. */
uint32_t lmsg_pool_find(const lmsg_pool *pool, lmsg_handle handle);

#endif
