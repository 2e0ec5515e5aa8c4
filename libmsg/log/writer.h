/* The calling thread as a writer of entries: its ring, its name, and whether it may wait. */
#ifndef LMSG_LOG_WRITER_H
#define LMSG_LOG_WRITER_H

#include "log/log.h"
#include "log/ring.h"
#include "log/ticks.h"

/* Larger entries go to the shared ring, which can hold the largest whole. So the recorder has every
 * message in one piece from the moment that its call returns. */
enum {
    LMSG_LARGE_ENTRY = 32 * LMSG_KIB
};

typedef struct lmsg_writer {
    lmsg_ring *ring; /* never null: a thread without a ring has one that is always full */
    uint32_t thread; /* as in lmsg_entry; 0 until it is known */
    bool realtime;
    bool internal; /* one of libmsg's own threads, which must never wait for the formatter */
} lmsg_writer;

extern LMSG_THREAD_LOCAL lmsg_writer lmsg_this_writer;

/* The slow half of lmsg_writer_begin: finds room, or returns null. */
lmsg_entry *lmsg_writer_find_room(uint32_t site, uint32_t stride);
void lmsg_writer_commit_shared(uint32_t stride);

static LMSG_ALWAYS_INLINE void lmsg_writer_stamp(lmsg_entry *entry, uint32_t site, uint32_t size) {
    entry->size = size;
    entry->site = site;
    entry->frame = atomic_load_explicit(&lmsg_log_frame, memory_order_relaxed);
    entry->thread = lmsg_this_writer.thread;
    entry->cut = 0;
    entry->ticks = lmsg_ticks();
}

/* As lmsg_log_begin and lmsg_log_commit, inline. */
static LMSG_ALWAYS_INLINE lmsg_entry *lmsg_writer_begin(uint32_t site, uint32_t payload_size) {
    const uint32_t size = (uint32_t)sizeof(lmsg_entry) + payload_size;
    const lmsg_ring *ring = lmsg_this_writer.ring;
    lmsg_entry *entry = LMSG_LIKELY(lmsg_ring_has_room(ring, lmsg_entry_stride(size)))
                            ? lmsg_ring_next(ring)
                            : lmsg_writer_find_room(site, lmsg_entry_stride(size));
    if (LMSG_LIKELY(entry)) {
        lmsg_writer_stamp(entry, site, size);
    }
    return entry;
}

static LMSG_ALWAYS_INLINE void lmsg_writer_commit(const lmsg_entry *entry) {
    lmsg_ring *ring = lmsg_this_writer.ring;
    if (LMSG_LIKELY(entry == lmsg_ring_next(ring))) {
        lmsg_ring_commit(ring, lmsg_entry_stride(entry->size));
    } else {
        lmsg_writer_commit_shared(lmsg_entry_stride(entry->size));
    }
}

/* Gives the calling thread's ring back, or in a forked child just forgets it. */
void lmsg_writer_leave(void);

#endif
