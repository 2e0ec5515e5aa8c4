/* Finding room in a ring. */
#include "log/ring.h"

void lmsg_ring_place(lmsg_ring *ring, char *region, uint32_t size) {
    ring->header = (lmsg_ring_header *)(void *)region;
    ring->data = region + LMSG_RING_DATA_OFFSET;
    ring->capacity = size - LMSG_RING_DATA_OFFSET;
}

bool lmsg_ring_make_room(lmsg_ring *ring, uint32_t stride) {
    const uint64_t tail = atomic_load(&ring->tail);
    const uint64_t full = tail + ring->capacity;
    const uint64_t lap_end = ring->lap + ring->capacity;
    if (ring->position + stride > lap_end) {
        if (lap_end > full) {
            return false;
        }
        if (ring->position < lap_end) {
            lmsg_entry *padding = lmsg_ring_next(ring);
            padding->size = (uint32_t)(lap_end - ring->position);
            padding->site = LMSG_ENTRY_PADDING;
            lmsg_ring_commit(ring, padding->size);
        }
        ring->lap = lap_end;
    }
    const uint64_t needed = ring->position + stride;
    const uint64_t half = tail + ring->capacity / 2;
    const uint64_t limit = needed <= half ? half : full;
    atomic_store(&ring->limit, LMSG_MIN(limit, ring->lap + ring->capacity));
    /* Retiring sets the flag and then zeroes the limit, so this sees one or the store above loses.
     */
    if (atomic_load(&ring->retired)) {
        atomic_store(&ring->limit, 0);
        return false;
    }
    return needed <= full;
}

bool lmsg_ring_is_half_full(const lmsg_ring *ring, uint32_t coming) {
    const uint64_t tail = atomic_load(&ring->tail);
    return atomic_load(&ring->header->head) + coming - tail > ring->capacity / 2;
}
