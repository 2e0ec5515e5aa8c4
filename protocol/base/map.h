/* A hash map from byte strings to pointers. A zeroed map is empty and ready. Keys are borrowed:
 * they must outlive their entry, and usually lie inside the value. */
#ifndef LMSG_BASE_MAP_H
#define LMSG_BASE_MAP_H

#include "base/slice.h"

typedef struct lmsg_map_slot {
    lmsg_slice key;
    void *value; /* null in an empty slot */
    uint64_t hash;
} lmsg_map_slot;

typedef struct lmsg_map {
    lmsg_map_slot *slots;
    size_t capacity; /* zero or a power of two */
    size_t count;
    bool blind; /* keys match in any ASCII letter case; set before the first put */
} lmsg_map;

uint64_t lmsg_hash(lmsg_slice bytes);

/* The key's value, or null. */
void *lmsg_map_get(const lmsg_map *map, lmsg_slice key);

/* Adds or replaces. The value must not be null. False if memory ran out. */
bool lmsg_map_put(lmsg_map *map, lmsg_slice key, void *value);

/* Returns the removed value, or null. */
void *lmsg_map_remove(lmsg_map *map, lmsg_slice key);

/* Each value in no set order, then null. Start with *position at 0, and change nothing meanwhile.
 */
void *lmsg_map_next(const lmsg_map *map, size_t *position);

/* Frees the slots, not the keys or values, and leaves the map empty. */
void lmsg_map_free(lmsg_map *map);

#endif
