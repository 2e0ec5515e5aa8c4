/* One ring: one pen at a time appends entries, and the formatter takes them. */
#ifndef LMSG_LOG_RING_H
#define LMSG_LOG_RING_H

#include "base/compiler.h"
#include "platform/platform.h"
#include "recorder/layout.h"

#include <lmsg.h>

/* The tail lies beside the head, where the writer finds it in its own cache. */
typedef struct lmsg_ring_ends {
    lmsg_ring_header header;
    _Atomic uint64_t tail; /* the formatter's store gives up the bytes before it */
} lmsg_ring_ends;

typedef struct lmsg_ring {
    lmsg_ring_ends *ends; /* the start of the region */
    char *data;
    uint32_t capacity;

    /* Under the rings' lock, though the atomics are also read without it. */
    _Atomic bool retired; /* its run is over */
    _Atomic bool awaited; /* a writer waits on `drained` */
    lmsg_condition drained;
    struct lmsg_ring *next_unowned;
} lmsg_ring;

/* Points a ring at a region of `size` bytes, which holds its positions too. */
void lmsg_ring_place(lmsg_ring *ring, char *region, uint32_t size);

/* Puts a pen where the ring's last one left off, with no room yet. */
void lmsg_ring_attach(const lmsg_ring *ring, lmsg_pen_ *pen);

static inline lmsg_entry *lmsg_pen_entry(const lmsg_pen_ *pen) {
    return (lmsg_entry *)(void *)lmsg_pen_next_(pen);
}

/* Where lmsg_pen_find_room_ has failed: pads the ring's end if need be, and gives the pen a new
 * limit, which is the half-full point while that lies ahead. False if the ring is full. */
bool lmsg_ring_make_room(const lmsg_ring *ring, lmsg_pen_ *pen, uint32_t stride);

/* Any thread. */
static inline uint64_t lmsg_ring_head(const lmsg_ring *ring) {
    return atomic_load(&ring->ends->header.head);
}

static inline bool lmsg_ring_is_half_full(const lmsg_ring *ring, uint32_t coming) {
    const uint64_t tail = atomic_load(&ring->ends->tail);
    return lmsg_ring_head(ring) + coming - tail > ring->capacity / 2;
}

#endif
