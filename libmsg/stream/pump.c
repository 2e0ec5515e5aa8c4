/* The pump. A pass reads every ring's head twice. It must reach the first readings, and may go on
 * to the second. A call that returned before some entry was stamped is then always in sight when
 * that entry's turn comes, which is what keeps a command's place in the stream exact. */
#include "stream/pump.h"

#include "base/allocate.h"
#include "format/formatter.h"
#include "log/alerts.h"
#include "log/rings.h"
#include "log/sites.h"
#include "recorder/merge.h"
#include "stream/store.h"
#include "stream/timebase.h"

enum {
    /* A little under a chunk, so that the line that fills a batch seldom makes it larger than one.
     */
    BATCH_SIZE = LMSG_CHUNK_SIZE - 512,
    BATCH_ROOM = LMSG_CHUNK_SIZE + LMSG_CHUNK_SIZE / 4,
};

struct lmsg_pump {
    lmsg_recorder *recorder;
    lmsg_history *history;
    lmsg_formatter *formatter;
    lmsg_calibration calibration;
    uint32_t sites_learnt;

    lmsg_buffer batch; /* lines that are numbered, but not yet in the history */
    uint64_t next_seq;
    uint64_t dropped_in_batch;
    uint64_t dropped_in_history;

    uint64_t passes_begun;
    uint64_t passes_done;
    uint64_t flushes;
    uint32_t ring_count;
    uint32_t rings_short; /* of their goals */
    lmsg_merge merge;
    lmsg_ring_cursor cursors[LMSG_RING_LIMIT];
    uint64_t goals[LMSG_RING_LIMIT];
    uint64_t last_seqs[LMSG_RING_LIMIT];
    uint64_t tails[LMSG_RING_LIMIT]; /* as far as the history has them */
};

lmsg_pump *lmsg_pump_create(lmsg_recorder *recorder) {
    lmsg_pump *pump = lmsg_allocate(sizeof *pump);
    if (!pump) {
        return nullptr;
    }
    pump->recorder = recorder;
    pump->next_seq = 1;
    pump->history =
        lmsg_history_create((lmsg_history_sizes){LMSG_HISTORY_SIZE, LMSG_MIB, LMSG_BACKLOG_LIMIT});
    pump->formatter = lmsg_formatter_create();
    if (!pump->history || !pump->formatter) {
        lmsg_pump_destroy(pump);
        return nullptr;
    }
    return pump;
}

void lmsg_pump_destroy(lmsg_pump *pump) {
    if (pump) {
        lmsg_history_destroy(pump->history);
        if (pump->formatter) {
            lmsg_formatter_destroy(pump->formatter);
        }
        lmsg_buffer_free(&pump->batch);
        lmsg_free(pump);
    }
}

static void write_checkpoint(const lmsg_pump *pump) {
    if (!pump->recorder->whole) {
        return;
    }
    lmsg_recorder_header *header = pump->recorder->header;
    lmsg_checkpoint *spare = &header->checkpoints[(atomic_load(&header->generation) + 1) % 2];
    spare->next_seq = lmsg_history_next_seq(pump->history);
    spare->dropped = pump->dropped_in_history;
    spare->timebase = pump->calibration.timebase;
    spare->history = *lmsg_history_get_bounds(pump->history);
    memcpy(spare->tails, pump->tails, pump->ring_count * sizeof pump->tails[0]);
    /* A full barrier: neither the stores above nor the reuse of space below may cross it. */
    atomic_fetch_add(&header->generation, 1);
}

static void adopt_timebase(const lmsg_pump *pump) {
    lmsg_formatter_set_timebase(pump->formatter, &pump->calibration.timebase);
    write_checkpoint(pump);
}

void lmsg_pump_start(lmsg_pump *pump) {
    lmsg_calibration_start(&pump->calibration);
    adopt_timebase(pump);
}

void lmsg_pump_prepare(lmsg_pump *pump) {
    char *region = pump->recorder->history;
    if (!lmsg_recorder_reserve_history(pump->recorder)) {
        lmsg_mutex_lock(&lmsg_rings_lock);
        region = lmsg_recorder_give_up_body(pump->recorder);
        lmsg_mutex_unlock(&lmsg_rings_lock);
    }
    lmsg_history_place(pump->history, region);
}

static void begin_pass(lmsg_pump *pump) {
    pump->passes_begun++;
    pump->flushes = lmsg_rings_flushes_asked();
    const uint32_t first_count = lmsg_rings_count();
    for (uint32_t i = 0; i < first_count; i++) {
        pump->goals[i] = lmsg_ring_head(lmsg_rings_get(i));
    }
    pump->ring_count = lmsg_rings_count();
    pump->rings_short = 0;
    pump->merge.count = 0;
    for (uint32_t i = 0; i < pump->ring_count; i++) {
        const lmsg_ring *ring = lmsg_rings_get(i);
        lmsg_ring_cursor *cursor = &pump->cursors[i];
        *cursor = (lmsg_ring_cursor){.data = ring->data,
                                     .capacity = ring->capacity,
                                     .ring = i,
                                     .position = pump->tails[i],
                                     .end = lmsg_ring_head(ring)};
        if (cursor->position < cursor->end) {
            lmsg_merge_add(&pump->merge, cursor);
            pump->rings_short += cursor->position < pump->goals[i];
        }
    }
    lmsg_definition definition;
    while (lmsg_sites_get(pump->sites_learnt, &definition) &&
           lmsg_formatter_learn(pump->formatter, &definition)) {
        pump->sites_learnt++;
    }
}

/* Returns the bytes of entries taken. */
static size_t take_run(lmsg_pump *pump, lmsg_entry_run run, uint64_t *own_seq) {
    if (LMSG_UNLIKELY(run.first->site == LMSG_ENTRY_MARK)) {
        lmsg_mark *mark;
        memcpy(&mark, run.first + 1, sizeof(lmsg_mark *));
        mark->reached(mark, *own_seq, pump->next_seq - 1);
        return lmsg_entry_stride(run.first->size);
    }
    const uint64_t first_seq = pump->next_seq;
    const size_t taken =
        lmsg_formatter_write(pump->formatter, run, &pump->next_seq, BATCH_SIZE, &pump->batch);
    *own_seq = pump->next_seq > first_seq ? pump->next_seq - 1 : *own_seq;
    if (LMSG_UNLIKELY(pump->batch.failed)) {
        pump->batch.failed = false;
        lmsg_log_drop();
    }
    return taken;
}

static void count_dropped(lmsg_pump *pump) {
    const uint64_t dropped = atomic_load(&pump->recorder->header->dropped);
    if (dropped > pump->dropped_in_batch) {
        const size_t start = pump->batch.length;
        lmsg_formatter_write_dropped(pump->formatter, lmsg_ticks(), lmsg_log_frame(),
                                     dropped - pump->dropped_in_batch, pump->next_seq,
                                     &pump->batch);
        if (pump->batch.failed) {
            pump->batch.failed = false;
            pump->batch.length = start;
        } else {
            pump->next_seq++;
            pump->dropped_in_batch = dropped;
        }
    }
}

static void fill_batch(lmsg_pump *pump) {
    lmsg_entry_run run;
    while (pump->rings_short > 0 && pump->batch.length < BATCH_SIZE &&
           (run = lmsg_merge_peek(&pump->merge)).first) {
        /* A large message gets a chunk of its own, so that it ages out alone. */
        if (LMSG_UNLIKELY(run.first->size > LMSG_LARGE_ENTRY) && pump->batch.length > 0) {
            return;
        }
        const lmsg_ring_cursor *cursor = pump->merge.heap[0];
        const uint64_t goal = pump->goals[cursor->ring];
        const bool was_short = cursor->position < goal;
        if (was_short) { /* past its goal, an entry's turn comes only ahead of another ring's */
            run.length = (size_t)LMSG_MIN(run.length, goal - cursor->position);
        }
        lmsg_merge_advance(&pump->merge, take_run(pump, run, &pump->last_seqs[cursor->ring]));
        pump->rings_short -= was_short && cursor->position >= goal;
    }
    if (pump->rings_short == 0) {
        count_dropped(pump);
    }
}

/* False while a lossless reader holds the history back. */
static bool make_room(const lmsg_pump *pump, size_t length) {
    const uint64_t start = lmsg_history_get_bounds(pump->history)->start;
    const bool made = lmsg_history_make_room(pump->history, length);
    /* Bytes are overwritten only once the checkpoint in force has given them up. */
    if (lmsg_history_get_bounds(pump->history)->start != start) {
        write_checkpoint(pump);
    }
    return made;
}

/* A batch is written where the history will keep it, which spares a copy. It goes to the heap if
 * that room cannot be had, or is too small. */
static void open_batch(lmsg_pump *pump) {
    lmsg_buffer_free(&pump->batch);
    if (make_room(pump, BATCH_ROOM)) {
        pump->batch = lmsg_buffer_within(lmsg_history_room(pump->history, BATCH_ROOM), BATCH_ROOM);
    }
}

static bool store_batch(lmsg_pump *pump) {
    if (!pump->batch.is_borrowed && !make_room(pump, pump->batch.length)) {
        return false;
    }
    const uint64_t count = pump->next_seq - lmsg_history_next_seq(pump->history);
    lmsg_history_append(pump->history, lmsg_buffer_slice(&pump->batch), (uint32_t)count);
    pump->dropped_in_history = pump->dropped_in_batch;
    lmsg_buffer_clear(&pump->batch);
    return true;
}

/* Moves the tails up to the cursors: first in the checkpoint, and only then for the writers. */
static void release_rings(lmsg_pump *pump, bool stored) {
    bool moved = false;
    for (uint32_t i = 0; i < pump->ring_count; i++) {
        moved = moved || pump->tails[i] != pump->cursors[i].position;
        pump->tails[i] = pump->cursors[i].position;
    }
    if (moved || stored) {
        write_checkpoint(pump);
    }
    for (uint32_t i = 0; moved && i < pump->ring_count; i++) {
        lmsg_rings_release(lmsg_rings_get(i), pump->tails[i]);
    }
}

/* Whether a ring has filled so far that its writer would wake this thread, had it not done so. */
static bool rings_are_filling(void) {
    for (uint32_t i = 0, count = lmsg_rings_count(); i < count; i++) {
        if (lmsg_ring_is_half_full(lmsg_rings_get(i), 0)) {
            return true;
        }
    }
    return false;
}

bool lmsg_pump_step(lmsg_pump *pump) {
    const uint64_t now_ns = lmsg_clock_steady_ns();
    atomic_store_explicit(&pump->recorder->header->heartbeat_ns, now_ns, memory_order_relaxed);
    lmsg_history_trim(pump->history);
    const bool resumed = pump->passes_done < pump->passes_begun;
    if (!resumed) {
        if (lmsg_calibration_update(&pump->calibration, now_ns)) {
            adopt_timebase(pump);
        }
        begin_pass(pump);
    }
    if (pump->batch.length == 0) {
        open_batch(pump);
        fill_batch(pump);
    }
    const bool stored = pump->batch.length > 0;
    if (stored && !store_batch(pump)) {
        return false;
    }
    release_rings(pump, stored);
    if (pump->rings_short > 0) {
        return true;
    }
    pump->passes_done++;
    lmsg_rings_flushes_done(pump->flushes);
    /* A wake-up that came in mid-pass was for what lies beyond this pass. */
    return resumed || rings_are_filling();
}

lmsg_history *lmsg_pump_history(const lmsg_pump *pump) {
    return pump->history;
}

uint64_t lmsg_pump_passes_begun(const lmsg_pump *pump) {
    return pump->passes_begun;
}

uint64_t lmsg_pump_passes_done(const lmsg_pump *pump) {
    return pump->passes_done;
}
