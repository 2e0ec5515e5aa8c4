/* Heap memory, through the game's allocator if it has set one. All calls work on any thread. */
#ifndef LMSG_BASE_ALLOCATE_H
#define LMSG_BASE_ALLOCATE_H

#include <stddef.h>

/* Acts as realloc does, and frees the block when new_size is 0. */
typedef void *lmsg_resize_function(void *block, size_t old_size, size_t new_size, void *user);

/* Later allocations use resize, or the C library if it is null. Each block remembers where it came
 * from, so the allocator may change while blocks are live. */
void lmsg_allocate_with(lmsg_resize_function *resize, void *user);

/* Zeroed memory, or null. */
void *lmsg_allocate(size_t size);

/* As realloc: added bytes are not zeroed, and on failure the block is untouched. */
void *lmsg_reallocate(void *block, size_t size);

void lmsg_free(void *block);

/* Makes room for `needed` items in a growing array, whose pointer is at `items_address`. Returns
 * false, with the array untouched, if memory ran out. */
bool lmsg_grow(void *items_address, size_t *capacity, size_t needed, size_t item_size);

#endif
