/* The merge of rings: a binary heap of cursors, ordered by the time of their next entries. */
#include "recorder/merge.h"

static inline const lmsg_entry *entry_at(const lmsg_ring_cursor *cursor) {
    return (const lmsg_entry *)(const void *)(cursor->data + cursor->offset);
}

static inline void step(lmsg_ring_cursor *cursor, uint32_t stride) {
    cursor->position += stride;
    cursor->offset = cursor->offset + stride < cursor->capacity ? cursor->offset + stride : 0;
}

static bool give_up(lmsg_ring_cursor *cursor) {
    cursor->damaged = true;
    cursor->position = cursor->end;
    return false;
}

/* Skips padding, and says whether the cursor then rests on a whole entry. */
static inline bool settle(lmsg_ring_cursor *cursor) {
    for (; cursor->position < cursor->end;
         step(cursor, lmsg_entry_stride(entry_at(cursor)->size))) {
        const lmsg_entry *entry = entry_at(cursor);
        const uint64_t room =
            LMSG_MIN(cursor->capacity - cursor->offset, cursor->end - cursor->position);
        const bool padding = entry->site == LMSG_ENTRY_PADDING;
        if (LMSG_UNLIKELY(entry->size > room || entry->size < (padding ? 8 : sizeof *entry))) {
            return give_up(cursor);
        }
        if (LMSG_LIKELY(!padding)) {
            cursor->ticks = entry->ticks;
            return true;
        }
    }
    return false;
}

void lmsg_merge_add(lmsg_merge *merge, lmsg_ring_cursor *cursor) {
    cursor->offset = (uint32_t)(cursor->position % cursor->capacity);
    cursor->damaged = false;
    if (cursor->offset % 8 != 0 || cursor->end - cursor->position > cursor->capacity) {
        give_up(cursor);
    }
    if (!settle(cursor)) {
        return;
    }
    uint32_t index = merge->count++;
    for (; index > 0 && merge->heap[(index - 1) / 2]->ticks > cursor->ticks;
         index = (index - 1) / 2) {
        merge->heap[index] = merge->heap[(index - 1) / 2];
    }
    merge->heap[index] = cursor;
}

void lmsg_merge_advance(lmsg_merge *merge, size_t taken) {
    lmsg_ring_cursor *cursor = merge->heap[0];
    step(cursor, (uint32_t)taken);
    if (!settle(cursor)) {
        cursor = merge->heap[--merge->count];
    }
    uint32_t index = 0;
    for (uint32_t child = 1; child < merge->count; child = 2 * index + 1) {
        if (child + 1 < merge->count && merge->heap[child + 1]->ticks < merge->heap[child]->ticks) {
            child++;
        }
        if (cursor->ticks <= merge->heap[child]->ticks) {
            break;
        }
        merge->heap[index] = merge->heap[child];
        index = child;
    }
    merge->heap[index] = cursor;
}
