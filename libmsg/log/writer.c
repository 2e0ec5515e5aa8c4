/* The slow paths of writing an entry, and a thread's own settings. */
#include "log/writer.h"

#include "log/rings.h"
#include "log/sites.h"
#include "recorder/merge.h"

#include <errno.h>
#include <lmsg.h>

lmsg_present_ lmsg_now_;
bool lmsg_log_forked;

LMSG_THREAD_LOCAL lmsg_writer lmsg_this_writer;
LMSG_PEN_API_ LMSG_THREAD_LOCAL lmsg_pen_ lmsg_thread_pen_;

void lmsg_thread_name(const char *name) {
    const lmsg_definition definition = {
        .kind = LMSG_SITE_THREAD,
        .detail = lmsg_slice_first(lmsg_slice_of(name), LMSG_LABEL_LIMIT),
    };
    const lmsg_site *site = definition.detail.length ? lmsg_site_register(&definition) : nullptr;
    lmsg_thread_pen_.thread = site ? LMSG_THREAD_NAMED | site->id : lmsg_thread_id();
}

void lmsg_writer_leave(void) {
    if (lmsg_this_writer.ring && !lmsg_log_forked) {
        lmsg_rings_give_back(lmsg_this_writer.ring);
    }
    lmsg_this_writer.ring = nullptr;
    lmsg_thread_pen_ = (lmsg_pen_){.thread = lmsg_thread_pen_.thread};
}

/* Gives the thread a name, and a ring of the present run if one can be had. */
static lmsg_ring *settle_in(void) {
    lmsg_writer *writer = &lmsg_this_writer;
    if (lmsg_thread_pen_.thread == 0) {
        lmsg_thread_name(lmsg_thread_is_main() ? "main" : nullptr);
    }
    if (writer->ring && atomic_load(&writer->ring->retired)) {
        lmsg_writer_leave();
    }
    if (!writer->ring && !writer->internal && lmsg_thread_at_end(lmsg_writer_leave)) {
        writer->ring = lmsg_rings_take(&lmsg_thread_pen_);
    }
    return writer->ring;
}

static lmsg_entry *find_room(uint32_t stride, bool is_mark) {
    const bool patient = is_mark || !lmsg_this_writer.realtime;
    lmsg_ring *ring;
    while ((ring = settle_in()) != nullptr && stride <= LMSG_LARGE_ENTRY) {
        const bool found = lmsg_ring_make_room(ring, &lmsg_thread_pen_, stride);
        if (lmsg_ring_is_half_full(ring, stride)) {
            lmsg_log_wake();
        }
        if (found || !patient) {
            return found ? lmsg_pen_entry(&lmsg_thread_pen_) : nullptr;
        }
        lmsg_rings_await(ring);
    }
    const bool may_wait = patient && (ring || is_mark) && !lmsg_this_writer.internal;
    return lmsg_rings_lock_shared(stride, may_wait, is_mark);
}

lmsg_entry *lmsg_entry_begin_slowly(uint32_t site, uint32_t payload_size) {
    const uint32_t size = (uint32_t)sizeof(lmsg_entry) + payload_size;
    const uint32_t stride = lmsg_entry_stride(size);
    lmsg_pen_ *pen = &lmsg_thread_pen_;
    lmsg_entry *entry = nullptr;
    if (lmsg_pen_find_room_(pen, stride)) {
        entry = lmsg_pen_entry(pen);
    } else if (!lmsg_log_forked) {
        const int game_errno = errno;
        entry = payload_size <= LMSG_PAYLOAD_LIMIT ? find_room(stride, site == LMSG_ENTRY_MARK)
                                                   : nullptr;
        if (!entry && site != LMSG_ENTRY_MARK) {
            lmsg_log_drop();
        }
        errno = game_errno;
    }
    if (entry) {
        lmsg_stamp_((uint64_t *)(void *)entry, size, site, lmsg_ticks(), pen->thread);
    }
    return entry;
}

void lmsg_entry_commit_shared(uint32_t stride) {
    const int game_errno = errno;
    lmsg_rings_commit_shared(stride);
    errno = game_errno;
}

void lmsg_thread_realtime(bool realtime) {
    lmsg_this_writer.realtime = realtime;
    if (!lmsg_log_forked) {
        settle_in();
    }
}

void lmsg_flush(void) {
    if (!lmsg_log_forked && !lmsg_this_writer.internal) {
        lmsg_rings_flush();
    }
}

void lmsg_log_fence(void) {
    /* A thread without a ring writes to the shared one, which does this for every entry. */
    if (lmsg_this_writer.ring) {
        lmsg_ticks_pass();
    }
}

bool lmsg_log_mark(lmsg_mark *mark) {
    lmsg_log_fence();
    lmsg_entry *entry = lmsg_entry_begin(LMSG_ENTRY_MARK, sizeof(lmsg_mark *));
    if (entry) {
        memcpy(entry + 1, &mark, sizeof(lmsg_mark *));
        lmsg_entry_commit(entry, sizeof(lmsg_mark *));
    }
    return entry != nullptr;
}
