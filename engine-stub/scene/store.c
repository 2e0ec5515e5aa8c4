/* Dense and sparse component stores. */
#include "scene/store.h"

#include <stdlib.h>
#include <string.h>

bool store_create(struct store *store, const struct component_type *type) {
    *store = (struct store){.items = malloc(SLOT_LIMIT * type->size + 1), .item_size = type->size};
    if (!type->sparse) {
        return store->items;
    }
    store->slots = malloc(SLOT_LIMIT * sizeof *store->slots);
    store->places = malloc(SLOT_LIMIT * sizeof *store->places);
    return store->items && store->slots && store->places;
}

void store_destroy(struct store *store) {
    free(store->items);
    free(store->slots);
    free(store->places);
}

void store_add(struct store *store, uint32_t slot) {
    if (store->places) {
        store->places[slot] = store->count;
        store->slots[store->count++] = slot;
    }
}

void store_remove(struct store *store, uint32_t slot) {
    if (store->places) {
        const uint32_t last = store->slots[--store->count];
        memmove(store_get(store, slot), store_get(store, last), store->item_size);
        store->places[last] = store->places[slot];
        store->slots[store->places[last]] = last;
    }
}
