/* Holds one type of component, by the slot of its entity. A dense store is a plain array. A sparse
 * one packs its items together, so that a view of a rare component visits only those. */
#ifndef ENGINE_STORE_H
#define ENGINE_STORE_H

#include "scene/components.h"

/* Room for them all is set aside at the start, so adding an item never moves another. */
enum {
    SLOT_LIMIT = 100000
};

struct store {
    char *items;
    size_t item_size;
    uint32_t count;   /* these three only if sparse */
    uint32_t *slots;  /* the slot of each item */
    uint32_t *places; /* the item of each slot */
};

bool store_create(struct store *store, const struct component_type *type);
void store_destroy(struct store *store);

/* The caller knows which slots have an item. Removing from a sparse store moves its last item. */
void store_add(struct store *store, uint32_t slot);
void store_remove(struct store *store, uint32_t slot);

static inline void *store_get(const struct store *store, uint32_t slot) {
    return store->items + (store->places ? store->places[slot] : slot) * store->item_size;
}

#endif
