/* Finding room in a ring. */
#include "log/ring.h"

static_assert(sizeof(lmsg_ring_ends) == 2 * sizeof(uint64_t), "a pen sees the ends as two words");

/* Games have lmsg_stamp_ compiled into them. A layout that differs must keep them from using it,
 * by leaving `by_cycles` false. */
static_assert(offsetof(lmsg_entry, site) == 4 && offsetof(lmsg_entry, ticks) == 8 &&
                  offsetof(lmsg_entry, frame) == 16 && offsetof(lmsg_entry, thread) == 24 &&
                  sizeof(lmsg_entry) == LMSG_ENTRY_WORDS_ * sizeof(uint64_t),
              "an entry must be as lmsg_stamp_ writes it");

void lmsg_ring_place(lmsg_ring *ring, char *region, uint32_t size) {
    ring->ends = (lmsg_ring_ends *)(void *)region;
    ring->data = region + LMSG_RING_DATA_OFFSET;
    ring->capacity = size - LMSG_RING_DATA_OFFSET;
}

void lmsg_ring_attach(const lmsg_ring *ring, lmsg_pen_ *pen) {
    pen->ends = (uint64_t *)(void *)ring->ends;
    pen->half = ring->capacity / 2;
    pen->lap_end = pen->limit = pen->position = lmsg_ring_head(ring);
    pen->origin =
        (uintptr_t)ring->data - (uintptr_t)(pen->position - pen->position % ring->capacity);
}

bool lmsg_ring_make_room(const lmsg_ring *ring, lmsg_pen_ *pen, uint32_t stride) {
    const uint64_t tail = atomic_load(&ring->ends->tail);
    const uint64_t full = tail + ring->capacity;
    const uint32_t left = (uint32_t)(ring->data + ring->capacity - (char *)lmsg_pen_next_(pen));
    uint64_t lap_end = pen->position + left;
    if (stride > left) {
        if (lap_end > full) {
            return false;
        }
        if (left > 0) {
            lmsg_entry *padding = lmsg_pen_entry(pen);
            padding->size = left;
            padding->site = LMSG_ENTRY_PADDING;
            lmsg_pen_commit_(pen, left);
        }
        pen->origin -= ring->capacity;
        lap_end += ring->capacity;
    }
    const uint64_t needed = pen->position + stride;
    const uint64_t half = tail + pen->half;
    pen->limit = LMSG_MIN(needed <= half ? half : full, lap_end);
    pen->lap_end = lap_end;
    return needed <= full;
}
