/* Writing one entry into the calling thread's ring. Any thread, before lmsg_start too. */
#ifndef LMSG_LOG_ENTRY_H
#define LMSG_LOG_ENTRY_H

#include "log/log.h"
#include "log/ring.h"
#include "log/ticks.h"

/* The pen of the thread's ring. Inline calls find it by this name. */
#if LMSG_PEN_IS_PUBLIC_
LMSG_API
#endif
extern LMSG_THREAD_LOCAL lmsg_pen_ lmsg_thread_pen_;

/* The most that a payload may hold: a whole message, and room for words or a struct. */
enum {
    LMSG_PAYLOAD_LIMIT = LMSG_MESSAGE_LIMIT + 64 * LMSG_KIB
};

/* The slow halves of what follows. */
lmsg_entry *lmsg_entry_begin_slowly(uint32_t site, uint32_t payload_size);
void lmsg_entry_commit_shared(uint32_t stride);

/* Starts an entry, whatever the threshold, and may wait for room. Write `payload_size` bytes at
 * `entry + 1`, set entry->cut if need be, then commit, with no other log call between. Returns null
 * if the entry is dropped, which it counts. */
static LMSG_ALWAYS_INLINE lmsg_entry *lmsg_entry_begin(uint32_t site, uint32_t payload_size) {
    const uint32_t size = (uint32_t)sizeof(lmsg_entry) + payload_size;
    lmsg_pen_ *pen = &lmsg_thread_pen_;
    if (LMSG_UNLIKELY(!pen->by_cycles || !lmsg_pen_find_room_(pen, lmsg_entry_stride(size)))) {
        return lmsg_entry_begin_slowly(site, payload_size);
    }
    lmsg_entry *entry = lmsg_pen_entry(pen);
    lmsg_stamp_(lmsg_pen_next_(pen), size, site, lmsg_cycles(), pen->thread);
    return entry;
}

/* The same for a site that is null if it could not be registered, which counts as dropped too. */
static LMSG_ALWAYS_INLINE lmsg_entry *lmsg_entry_begin_at(const lmsg_site *site,
                                                          uint32_t payload_size) {
    if (LMSG_UNLIKELY(!site)) {
        lmsg_log_drop();
        return nullptr;
    }
    return lmsg_entry_begin(site->id, payload_size);
}

static LMSG_ALWAYS_INLINE void lmsg_entry_commit(const lmsg_entry *entry, uint32_t payload_size) {
    const uint32_t stride = lmsg_entry_stride((uint32_t)sizeof *entry + payload_size);
    lmsg_pen_ *pen = &lmsg_thread_pen_;
    if (LMSG_LIKELY(entry == lmsg_pen_entry(pen))) {
        lmsg_pen_commit_(pen, stride);
    } else {
        lmsg_entry_commit_shared(stride);
    }
}

/* All of it, for a call of a PRINTF site. */
static LMSG_ALWAYS_INLINE void lmsg_entry_write_call(const lmsg_site *site, const uint64_t *words) {
    lmsg_capture_sizes sizes;
    lmsg_capture_measure(&site->capture, words, &sizes);
    lmsg_entry *entry = lmsg_entry_begin(site->id, sizes.payload);
    if (entry) {
        entry->cut = sizes.cut;
        lmsg_capture_copy(&site->capture, words, &sizes, entry + 1);
        lmsg_entry_commit(entry, sizes.payload);
    }
}

#endif
