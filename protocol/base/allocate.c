/* Heap memory: every block starts with a note of the allocator that made it. */
#include "base/allocate.h"

#include "base/compiler.h"

#include <stdatomic.h>
#include <stdckdint.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef struct allocator {
    lmsg_resize_function *resize;
    void *user;
    const struct allocator *earlier; /* keeps replaced allocators reachable: blocks point to them */
} allocator;

typedef struct block_header {
    alignas(16) const allocator *owner;
    size_t size; /* header included */
} block_header;

static void *resize_with_libc(void *block, [[maybe_unused]] size_t old_size, size_t new_size,
                              void *) {
    if (new_size == 0) {
        free(block);
        return nullptr;
    }
    return realloc(block, new_size);
}

static const allocator libc_allocator = {resize_with_libc, nullptr, nullptr};

/* Stored with release and loaded with acquire, so that the allocator's fields are seen whole. */
static const allocator *_Atomic current = &libc_allocator;

void lmsg_allocate_with(lmsg_resize_function *resize, void *user) {
    allocator *next = malloc(sizeof *next);
    if (next) {
        *next = (allocator){resize ? resize : resize_with_libc, user, atomic_load(&current)};
        atomic_store_explicit(&current, next, memory_order_release);
    }
}

void *lmsg_reallocate(void *block, size_t size) {
    if (size > SIZE_MAX / 2) {
        return nullptr;
    }
    block_header *header = block ? (block_header *)block - 1 : nullptr;
    const allocator *owner =
        header ? header->owner : atomic_load_explicit(&current, memory_order_acquire);
    /* Never empty: a leak checker does not count a pointer to a block's end as holding it. */
    const size_t total = sizeof *header + LMSG_MAX(size, 1);
    header = owner->resize(header, header ? header->size : 0, total, owner->user);
    if (!header) {
        return nullptr;
    }
    *header = (block_header){owner, total};
    return header + 1;
}

void *lmsg_allocate(size_t size) {
    void *block = lmsg_reallocate(nullptr, size);
    return block ? memset(block, 0, size) : nullptr;
}

void lmsg_free(void *block) {
    if (block) {
        block_header *header = (block_header *)block - 1;
        header->owner->resize(header, header->size, 0, header->owner->user);
    }
}

bool lmsg_grow(void *items_address, size_t *capacity, size_t needed, size_t item_size) {
    if (needed <= *capacity) {
        return true;
    }
    const size_t count = LMSG_MAX(LMSG_MAX(needed, *capacity * 2), 8);
    size_t size;
    if (ckd_mul(&size, count, item_size)) {
        return false;
    }
    void *items;
    memcpy(&items, items_address, sizeof items);
    items = lmsg_reallocate(items, size);
    if (!items) {
        return false;
    }
    memcpy(items_address, &items, sizeof items);
    *capacity = count;
    return true;
}
