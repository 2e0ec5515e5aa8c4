/* The hash map: open addressing with linear probing, at most half full. */
#include "base/map.h"

#include "base/allocate.h"
#include "base/compiler.h"

enum {
    WORD = sizeof(uint64_t),
    LANES = 4, /* words that the processor mixes side by side */
    LOOK_AHEAD = 32,
};

static uint64_t mix(uint64_t state, uint64_t word) {
    state = (state ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return state ^ (state >> 32);
}

static uint64_t load_word(const char *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

/* Holds every one of fewer than eight bytes. */
static uint64_t load_few(lmsg_slice bytes) {
    const char *const at = bytes.data;
    if (bytes.length >= 4) {
        char halves[WORD];
        memcpy(halves, at, 4);
        memcpy(halves + 4, at + bytes.length - 4, 4);
        return load_word(halves);
    }
    return bytes.length == 0
               ? 0
               : (uint64_t)(uint8_t)at[0] << 16 | (uint64_t)(uint8_t)at[bytes.length / 2] << 8 |
                     (uint8_t)at[bytes.length - 1];
}

/* `fold` is or-ed into every word; one with bit 5 set in each byte merges the letter cases. Words
 * past the end are the last one again, so the length decides few branches, which are hard to
 * predict. */
static uint64_t hash_folded(lmsg_slice bytes, uint64_t fold) {
    if (bytes.length < WORD) {
        return mix(mix(mix(bytes.length, 0), load_few(bytes) | fold), 0);
    }
    const size_t last = bytes.length - WORD;
    uint64_t lanes[LANES] = {};
    for (size_t at = 0; at < bytes.length; at += sizeof lanes) {
#pragma GCC unroll 4
        for (size_t i = 0; i < LANES; i++) {
            lanes[i] = mix(lanes[i], load_word(bytes.data + LMSG_MIN(at + i * WORD, last)) | fold);
        }
    }
    return mix(mix(mix(mix(mix(bytes.length, 0), lanes[0]), lanes[1]), lanes[2]), lanes[3]);
}

uint64_t lmsg_hash(lmsg_slice bytes) {
    return hash_folded(bytes, 0);
}

static uint64_t hash_key(const lmsg_map *map, lmsg_slice key) {
    return hash_folded(key, map->blind ? UINT64_C(0x2020202020202020) : 0);
}

/* The key's slot, or the empty one where it belongs. The map must have slots. */
static lmsg_map_slot *find(const lmsg_map *map, lmsg_slice key, uint64_t hash) {
    for (size_t index = (size_t)hash;; index++) {
        lmsg_map_slot *slot = &map->slots[index & (map->capacity - 1)];
        if (!slot->value ||
            (slot->hash == hash && (map->blind ? lmsg_slice_equals_blind(slot->key, key)
                                               : lmsg_slice_equals(slot->key, key)))) {
            return slot;
        }
    }
}

static bool enlarge(lmsg_map *map) {
    lmsg_map larger = *map;
    larger.capacity = map->capacity ? map->capacity * 2 : 16;
    larger.slots = lmsg_allocate(larger.capacity * sizeof *larger.slots);
    if (!larger.slots) {
        return false;
    }
    for (size_t i = 0; i < map->capacity; i++) {
        if (map->slots[i].value) {
            *find(&larger, map->slots[i].key, map->slots[i].hash) = map->slots[i];
        }
    }
    lmsg_free(map->slots);
    *map = larger;
    return true;
}

void *lmsg_map_get(const lmsg_map *map, lmsg_slice key) {
    return map->count ? find(map, key, hash_key(map, key))->value : nullptr;
}

bool lmsg_map_put(lmsg_map *map, lmsg_slice key, void *value) {
    if (map->count >= map->capacity / 2 && !enlarge(map)) {
        return false;
    }
    const uint64_t hash = hash_key(map, key);
    lmsg_map_slot *slot = find(map, key, hash);
    map->count += slot->value == nullptr;
    *slot = (lmsg_map_slot){key, value, hash};
    return true;
}

void *lmsg_map_remove(lmsg_map *map, lmsg_slice key) {
    lmsg_map_slot *hole = map->count ? find(map, key, hash_key(map, key)) : nullptr;
    if (!hole || !hole->value) {
        return nullptr;
    }
    void *removed = hole->value;
    hole->value = nullptr;
    map->count--;
    /* Later entries of the same run may have probed past the hole, so each is placed again. */
    const size_t mask = map->capacity - 1;
    for (size_t i = (size_t)(hole - map->slots + 1) & mask; map->slots[i].value;
         i = (i + 1) & mask) {
        const lmsg_map_slot moved = map->slots[i];
        map->slots[i].value = nullptr;
        *find(map, moved.key, moved.hash) = moved;
    }
    return removed;
}

void *lmsg_map_next(const lmsg_map *map, size_t *position) {
    while (*position < map->capacity) {
        /* Entries lie all over memory, and a walk would otherwise wait for each in turn. */
        const lmsg_map_slot *coming = &map->slots[(*position + LOOK_AHEAD) & (map->capacity - 1)];
        LMSG_PREFETCH(coming->value);
        LMSG_PREFETCH(coming->key.data);
        void *value = map->slots[(*position)++].value;
        if (value) {
            return value;
        }
    }
    return nullptr;
}

void lmsg_map_free(lmsg_map *map) {
    lmsg_free(map->slots);
    *map = (lmsg_map){.blind = map->blind};
}
