/* One ring: one writer at a time appends entries, and the formatter takes them. */
#ifndef LMSG_LOG_RING_H
#define LMSG_LOG_RING_H

#include "base/compiler.h"
#include "platform/platform.h"
#include "recorder/layout.h"

enum {
    LMSG_CACHE_LINE = 64
};

typedef struct lmsg_ring {
    /* The writer's. */
    uint64_t position;
    uint64_t lap; /* the position of the data's first byte, this time round */
    /* The writer may fill up to here without a look at the tail. Retiring zeroes it. */
    _Atomic uint64_t limit;
    char *data;
    lmsg_ring_header *header;
    uint32_t capacity;
    char apart[LMSG_CACHE_LINE + sizeof(uint32_t)]; /* keeps the two threads on separate lines */

    /* The formatter's. Storing the tail gives up the bytes before it. */
    _Atomic uint64_t tail;

    /* Under the rings' lock, though the atomics are also read without it. */
    _Atomic bool retired; /* its run is over */
    _Atomic bool awaited; /* a writer waits on `drained` */
    lmsg_condition drained;
    struct lmsg_ring *next_unowned;
} lmsg_ring;

/* Points a ring at a region of `size` bytes, and leaves its positions as they are. */
void lmsg_ring_place(lmsg_ring *ring, char *region, uint32_t size);

/* Where the next entry goes. */
static inline lmsg_entry *lmsg_ring_next(const lmsg_ring *ring) {
    return (lmsg_entry *)(void *)(ring->data + (ring->position - ring->lap));
}

/* The quick test. Relaxed, because the writer itself set the limit from a tail that it had seen. */
static inline bool lmsg_ring_has_room(const lmsg_ring *ring, uint32_t stride) {
    return ring->position + stride <= atomic_load_explicit(&ring->limit, memory_order_relaxed);
}

/* The full test: looks at the tail, pads the ring's end if need be, and sets a new limit, which is
 * the half-full point while that lies ahead. False if the ring is full or retired. */
bool lmsg_ring_make_room(lmsg_ring *ring, uint32_t stride);

/* Any thread. */
bool lmsg_ring_is_half_full(const lmsg_ring *ring, uint32_t coming);

/* Starts to take a line that the writer will soon need out of the formatter's cache. An address
 * past the ring's end does no harm. */
static inline void lmsg_ring_claim_ahead(const lmsg_ring *ring) {
    const uintptr_t ahead = (uintptr_t)lmsg_ring_next(ring) + 8 * LMSG_CACHE_LINE;
#if defined(__x86_64__) && defined(__GNUC__)
    __asm__("prefetchw (%0)" : : "r"(ahead)); /* the builtin would only read, by default */
#else
    LMSG_PREFETCH((const void *)ahead);
#endif
}

/* The release pairs with the acquire of whoever reads the head. */
static inline void lmsg_ring_commit(lmsg_ring *ring, uint32_t stride) {
    ring->position += stride;
    lmsg_ring_claim_ahead(ring);
    atomic_store_explicit(&ring->header->head, ring->position, memory_order_release);
}

#endif
