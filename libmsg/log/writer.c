/* The slow paths of writing an entry, and a thread's own settings. */
#include "log/writer.h"

#include "log/alerts.h"
#include "log/rings.h"
#include "log/sites.h"

#include <errno.h>
#include <lmsg.h>

_Atomic uint64_t lmsg_log_frame;
bool lmsg_log_forked;

static lmsg_entry nowhere;
static lmsg_ring no_ring = {.data = (char *)&nowhere};

LMSG_THREAD_LOCAL lmsg_writer lmsg_this_writer = {.ring = &no_ring};

void lmsg_thread_name(const char *name) {
    const lmsg_definition definition = {
        .kind = LMSG_SITE_THREAD,
        .detail = lmsg_slice_first(lmsg_slice_of(name), LMSG_LABEL_LIMIT),
    };
    const lmsg_site *site = definition.detail.length ? lmsg_site_register(&definition) : NULL;
    lmsg_this_writer.thread = site ? LMSG_THREAD_NAMED | site->id : lmsg_thread_id();
}

void lmsg_writer_leave(void) {
    if (lmsg_this_writer.ring != &no_ring && !lmsg_log_forked) {
        lmsg_rings_give_back(lmsg_this_writer.ring);
    }
    lmsg_this_writer.ring = &no_ring;
}

/* Gives the thread a name, and a ring of the present run if one can be had. */
static lmsg_ring *settle_in(void) {
    lmsg_writer *writer = &lmsg_this_writer;
    if (writer->thread == 0) {
        lmsg_thread_name(lmsg_thread_is_main() ? "main" : NULL);
    }
    if (atomic_load(&writer->ring->retired)) {
        lmsg_writer_leave();
    }
    if (writer->ring != &no_ring) {
        return writer->ring;
    }
    lmsg_ring *ring =
        !writer->internal && lmsg_thread_at_end(lmsg_writer_leave) ? lmsg_rings_take() : NULL;
    if (ring) {
        writer->ring = ring;
    }
    return ring;
}

static lmsg_entry *find_room(uint32_t stride, bool is_mark) {
    const bool patient = is_mark || !lmsg_this_writer.realtime;
    lmsg_ring *ring;
    while ((ring = settle_in()) != NULL && stride <= LMSG_LARGE_ENTRY) {
        const bool found = lmsg_ring_make_room(ring, stride);
        if (lmsg_ring_is_half_full(ring, stride)) {
            lmsg_log_wake();
        }
        if (found || !patient) {
            return found ? lmsg_ring_next(ring) : NULL;
        }
        lmsg_rings_await(ring);
    }
    const bool may_wait = patient && (ring || is_mark) && !lmsg_this_writer.internal;
    ring = lmsg_rings_lock_shared(stride, may_wait, is_mark);
    return ring ? lmsg_ring_next(ring) : NULL;
}

lmsg_entry *lmsg_writer_find_room(uint32_t site, uint32_t stride) {
    if (lmsg_log_forked) {
        return NULL;
    }
    const int game_errno = errno;
    lmsg_entry *entry = find_room(stride, site == LMSG_ENTRY_MARK);
    if (!entry && site != LMSG_ENTRY_MARK) {
        lmsg_alerts_count_dropped();
    }
    errno = game_errno;
    return entry;
}

void lmsg_writer_commit_shared(uint32_t stride) {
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

lmsg_entry *lmsg_log_begin(const lmsg_site *site, uint32_t payload_size) {
    if (LMSG_UNLIKELY(!site || payload_size > LMSG_PAYLOAD_LIMIT)) {
        lmsg_alerts_count_dropped();
        return NULL;
    }
    return lmsg_writer_begin(site->id, payload_size);
}

void lmsg_log_commit(lmsg_entry *entry) {
    lmsg_writer_commit(entry);
}

void lmsg_log_fence(void) {
    /* A thread without a ring writes to the shared one, which does this for every entry. */
    if (lmsg_this_writer.ring != &no_ring) {
        lmsg_ticks_pass();
    }
}

bool lmsg_log_mark(lmsg_mark *mark) {
    lmsg_log_fence();
    lmsg_entry *entry = lmsg_writer_begin(LMSG_ENTRY_MARK, sizeof(lmsg_mark *));
    if (entry) {
        memcpy(entry + 1, &mark, sizeof(lmsg_mark *));
        lmsg_writer_commit(entry);
    }
    return entry != NULL;
}
