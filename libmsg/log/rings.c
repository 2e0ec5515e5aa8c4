/* The rings of a run. A thread may be writing when the run ends, so an owned ring is only retired
 * then, and stays mapped until its owner gives it back. */
#include "log/rings.h"

#include "base/allocate.h"
#include "log/log.h"
#include "log/ticks.h"

enum {
    SMALLEST_PAGE = 4096
};

lmsg_mutex lmsg_rings_lock = LMSG_MUTEX_INITIALIZER;

/* While libmsg is not running this lies in private memory, mapped on first use. */
static lmsg_ring shared = {.drained = LMSG_CONDITION_INITIALIZER};
static lmsg_pen_ shared_pen;

static struct {
    lmsg_recorder *recorder; /* null while libmsg is not running */
    lmsg_ring *all[LMSG_RING_LIMIT];
    _Atomic uint32_t count; /* stored after all[count - 1], for the formatter to read unlocked */
    lmsg_ring *unowned;
    _Atomic uint64_t flushes_asked;
    _Atomic uint64_t flushes_done;
} rings;

static lmsg_condition flushed = LMSG_CONDITION_INITIALIZER;

static void place_shared(char *region) {
    lmsg_ring_place(&shared, region, LMSG_SHARED_RING_SIZE);
    lmsg_ring_attach(&shared, &shared_pen);
}

static void destroy(lmsg_ring *ring) {
    lmsg_pages_unmap(ring->ends, LMSG_THREAD_RING_SIZE);
    lmsg_free(ring);
}

void lmsg_rings_open(lmsg_recorder *recorder) {
    lmsg_mutex_lock(&lmsg_rings_lock);
    lmsg_ticks_choose();
    if (shared.ends) {
        const uint64_t used = LMSG_MIN(shared_pen.position, shared.capacity);
        memcpy(recorder->shared_ring, shared.ends, LMSG_RING_DATA_OFFSET + (size_t)used);
        lmsg_pages_unmap(shared.ends, LMSG_SHARED_RING_SIZE);
    }
    place_shared(recorder->shared_ring);
    rings.recorder = recorder;
    rings.all[0] = &shared;
    atomic_store(&rings.count, 1);
    lmsg_mutex_unlock(&lmsg_rings_lock);
}

void lmsg_rings_close(void) {
    lmsg_mutex_lock(&lmsg_rings_lock);
    for (uint32_t index = atomic_exchange(&rings.count, 0); index-- > 1;) {
        lmsg_ring *ring = rings.all[index];
        atomic_store(&ring->retired, true);
        lmsg_condition_wake_all(&ring->drained);
        rings.all[index] = nullptr;
    }
    while (rings.unowned) {
        lmsg_ring *ring = rings.unowned;
        rings.unowned = ring->next_unowned;
        destroy(ring);
    }
    rings.recorder = nullptr;
    shared.ends = nullptr;
    /* Sends each owner down the slow path, where it finds its ring retired. */
    LMSG_STORE_(uint32_t, &lmsg_now_.run, lmsg_now_.run + 1, RELAXED);
    atomic_store(&rings.flushes_done, atomic_load(&rings.flushes_asked));
    lmsg_condition_wake_all(&shared.drained);
    lmsg_condition_wake_all(&flushed);
    lmsg_mutex_unlock(&lmsg_rings_lock);
}

static lmsg_ring *add_ring(void) {
    const uint32_t index = atomic_load(&rings.count);
    lmsg_ring *ring = index < LMSG_RING_LIMIT ? lmsg_allocate(sizeof *ring) : nullptr;
    char *region = ring ? lmsg_recorder_add_ring(rings.recorder, index) : nullptr;
    if (!region) {
        lmsg_free(ring);
        return nullptr;
    }
    /* A page's first touch costs microseconds, which no later call should pay. Preparing is the
     * quicker way, but not every system can. */
    lmsg_pages_prepare(region, LMSG_THREAD_RING_SIZE);
    for (size_t at = SMALLEST_PAGE; at < LMSG_THREAD_RING_SIZE; at += SMALLEST_PAGE) {
        region[at] = 0;
    }
    *ring = (lmsg_ring){.drained = LMSG_CONDITION_INITIALIZER};
    lmsg_ring_place(ring, region, LMSG_THREAD_RING_SIZE);
    rings.all[index] = ring;
    atomic_store(&rings.count, index + 1);
    return ring;
}

lmsg_ring *lmsg_rings_take(lmsg_pen_ *pen) {
    lmsg_mutex_lock(&lmsg_rings_lock);
    lmsg_ring *ring = rings.unowned;
    if (ring) {
        rings.unowned = ring->next_unowned;
    } else if (rings.recorder) {
        ring = add_ring();
    }
    if (ring) {
        lmsg_ring_attach(ring, pen);
        pen->run = lmsg_now_.run;
        pen->by_cycles = lmsg_ticks_are_cycles;
    }
    lmsg_mutex_unlock(&lmsg_rings_lock);
    return ring;
}

void lmsg_rings_keep_spare(void) {
    lmsg_mutex_lock(&lmsg_rings_lock);
    if (!rings.unowned && rings.recorder) {
        rings.unowned = add_ring();
    }
    lmsg_mutex_unlock(&lmsg_rings_lock);
}

void lmsg_rings_give_back(lmsg_ring *ring) {
    lmsg_mutex_lock(&lmsg_rings_lock);
    if (atomic_load(&ring->retired)) {
        destroy(ring);
    } else {
        ring->next_unowned = rings.unowned;
        rings.unowned = ring;
    }
    lmsg_mutex_unlock(&lmsg_rings_lock);
}

/* For a loop that looks at the tail: the first round only sets `awaited`. The formatter stores the
 * tail and then loads `awaited`. All four are sequentially consistent, so one sees the other. */
static void sleep_on(lmsg_ring *ring) {
    if (atomic_exchange(&ring->awaited, true)) {
        lmsg_condition_wait(&ring->drained, &lmsg_rings_lock);
    }
}

void lmsg_rings_await(lmsg_ring *ring) {
    lmsg_mutex_lock(&lmsg_rings_lock);
    while (!atomic_load(&ring->retired) && lmsg_ring_is_half_full(ring, 0)) {
        sleep_on(ring);
    }
    lmsg_mutex_unlock(&lmsg_rings_lock);
}

void lmsg_rings_release(lmsg_ring *ring, uint64_t tail) {
    if (atomic_load(&ring->ends->tail) == tail) {
        return;
    }
    atomic_store(&ring->ends->tail, tail);
    /* Waking a writer costs microseconds, so it sleeps until it has half a ring to fill. */
    if (atomic_load(&ring->awaited) && (ring == &shared || !lmsg_ring_is_half_full(ring, 0))) {
        lmsg_mutex_lock(&lmsg_rings_lock);
        atomic_store(&ring->awaited, false);
        lmsg_mutex_unlock(&lmsg_rings_lock);
        lmsg_condition_wake_all(&ring->drained);
    }
}

static bool shared_is_mapped(void) {
    char *region =
        shared.ends ? nullptr : lmsg_pages_map(LMSG_NO_FILE, 0, LMSG_SHARED_RING_SIZE, true);
    if (region) {
        place_shared(region);
    }
    return shared.ends != nullptr;
}

lmsg_entry *lmsg_rings_lock_shared(uint32_t stride, bool may_wait, bool must_run) {
    lmsg_mutex_lock(&lmsg_rings_lock);
    lmsg_ticks_choose();
    while ((rings.recorder || !must_run) && shared_is_mapped()) {
        if (lmsg_ring_make_room(&shared, &shared_pen, stride)) {
            /* Only their times order this entry among those in the thread's own ring. */
            lmsg_ticks_pass();
            return lmsg_pen_entry(&shared_pen);
        }
        if (!may_wait || !rings.recorder) {
            break;
        }
        lmsg_log_wake();
        sleep_on(&shared);
    }
    lmsg_mutex_unlock(&lmsg_rings_lock);
    return nullptr;
}

void lmsg_rings_commit_shared(uint32_t stride) {
    lmsg_pen_commit_(&shared_pen, stride);
    const bool filling = lmsg_ring_is_half_full(&shared, 0);
    lmsg_mutex_unlock(&lmsg_rings_lock);
    lmsg_ticks_pass();
    if (filling) {
        lmsg_log_wake();
    }
}

void lmsg_rings_flush(void) {
    lmsg_mutex_lock(&lmsg_rings_lock);
    if (rings.recorder) {
        const uint64_t mine = atomic_fetch_add(&rings.flushes_asked, 1) + 1;
        lmsg_log_wake();
        while (atomic_load(&rings.flushes_done) < mine) {
            lmsg_condition_wait(&flushed, &lmsg_rings_lock);
        }
    }
    lmsg_mutex_unlock(&lmsg_rings_lock);
}

uint64_t lmsg_rings_flushes_asked(void) {
    return atomic_load(&rings.flushes_asked);
}

void lmsg_rings_flushes_done(uint64_t asked) {
    if (atomic_load(&rings.flushes_done) < asked) {
        lmsg_mutex_lock(&lmsg_rings_lock);
        atomic_store(&rings.flushes_done, asked);
        lmsg_mutex_unlock(&lmsg_rings_lock);
        lmsg_condition_wake_all(&flushed);
    }
}

uint32_t lmsg_rings_count(void) {
    return atomic_load(&rings.count);
}

lmsg_ring *lmsg_rings_get(uint32_t index) {
    return rings.all[index];
}
