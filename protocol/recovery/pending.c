/* Copies a recorder's rings, and formats their entries as the game would have. */
#include "recovery/pending.h"

#include "format/formatter.h"
#include "recovery/formatted.h"

enum {
    HEAD_ATTEMPTS = 64
};

static uint64_t ring_offset(const lmsg_recorder_file *file, uint32_t ring) {
    const uint64_t before =
        ring == 0 ? 0 : LMSG_SHARED_RING_SIZE + (uint64_t)(ring - 1) * LMSG_THREAD_RING_SIZE;
    return file->header.rings_offset + before;
}

static uint64_t ring_capacity(uint32_t ring) {
    return (ring == 0 ? LMSG_SHARED_RING_SIZE : LMSG_THREAD_RING_SIZE) - LMSG_RING_DATA_OFFSET;
}

/* A thread writes to its own ring and to the shared one. If the shared head stands still while the
 * others are read, no thread's entry is taken without its earlier ones. */
static void read_heads(lmsg_recorder_file *file, lmsg_pending *pending) {
    if (lmsg_recorder_file_u32(file, LMSG_HEADER_FIELD(ring_count)) == 0) {
        pending->ring_count = 0;
        return;
    }
    for (uint32_t attempt = 0; attempt < HEAD_ATTEMPTS && !file->fault; attempt++) {
        const uint64_t shared_head = lmsg_recorder_file_u64(file, ring_offset(file, 0));
        pending->ring_count = lmsg_recorder_file_u32(file, LMSG_HEADER_FIELD(ring_count));
        if (pending->ring_count > LMSG_RING_LIMIT) {
            pending->ring_count = 0;
            lmsg_recorder_file_fail(file, LMSG_FAULT_DAMAGED);
        }
        lmsg_recorder_file_refresh(file);
        for (uint32_t ring = pending->ring_count; ring-- > 0;) {
            pending->rings[ring].end = lmsg_recorder_file_u64(file, ring_offset(file, ring));
        }
        if (pending->rings[0].end == shared_head) {
            return;
        }
    }
}

/* The copy is in one piece, with no seam. */
static void copy_ring(lmsg_recorder_file *file, lmsg_pending *pending, uint32_t index,
                      uint64_t tail) {
    struct lmsg_pending_ring *ring = &pending->rings[index];
    if (tail > ring->end || tail % 8 != 0 || ring->end % 8 != 0) {
        ring->start = ring->end = 0;
        lmsg_recorder_file_fail(file, LMSG_FAULT_DAMAGED);
        return;
    }
    const uint64_t capacity = ring_capacity(index);
    const uint64_t length = LMSG_MIN(ring->end - tail, capacity);
    ring->start = ring->end - length;
    ring->offset = pending->bytes.length;

    const uint64_t data = ring_offset(file, index) + LMSG_RING_DATA_OFFSET;
    const uint64_t before_seam = LMSG_MIN(length, capacity - ring->start % capacity);
    lmsg_recorder_file_append(file, data + ring->start % capacity, before_seam, &pending->bytes);
    lmsg_recorder_file_append(file, data, length - before_seam, &pending->bytes);
    if (pending->bytes.length - ring->offset != length) { /* the file ends within it */
        pending->bytes.length = ring->offset;
        ring->start = ring->end = 0;
    }
}

bool lmsg_pending_copy(lmsg_recorder_file *file, lmsg_pending *pending) {
    lmsg_checkpoint earlier;
    lmsg_checkpoint_read(file, &earlier);
    read_heads(file, pending);
    pending->dropped = lmsg_recorder_file_u64(file, LMSG_HEADER_FIELD(dropped));
    lmsg_buffer_clear(&pending->bytes);
    for (uint32_t ring = 0; ring < pending->ring_count && !file->fault; ring++) {
        copy_ring(file, pending, ring, earlier.tails[ring]);
    }
    return !file->fault;
}

static void start_merge(lmsg_recorder_file *file, lmsg_pending *pending,
                        const lmsg_checkpoint *checkpoint) {
    for (uint32_t index = 0; index < pending->ring_count; index++) {
        struct lmsg_pending_ring *ring = &pending->rings[index];
        const uint64_t tail = checkpoint->tails[index];
        if (tail < ring->start) {
            lmsg_recorder_file_fail(file, LMSG_FAULT_DAMAGED);
        } else if (tail < ring->end) {
            ring->cursor = (lmsg_ring_cursor){
                .data = pending->bytes.data + ring->offset,
                .capacity = (uint32_t)(ring->end - ring->start),
                .position = tail - ring->start,
                .end = ring->end - ring->start,
            };
            lmsg_merge_add(&pending->merge, &ring->cursor);
        }
    }
}

static bool learn_sites(lmsg_recorder_file *file, lmsg_formatter *formatter) {
    lmsg_buffer sites = {};
    const uint64_t length = lmsg_recorder_file_u64(file, LMSG_HEADER_FIELD(sites_length));
    lmsg_recorder_file_append(file, file->header.sites_offset, length, &sites);
    for (lmsg_slice rest = lmsg_buffer_slice(&sites); rest.length > 0 && !file->fault;) {
        lmsg_definition definition;
        if (!lmsg_definition_decode(&rest, &definition)) {
            lmsg_recorder_file_fail(file, LMSG_FAULT_DAMAGED);
            break;
        }
        if (!lmsg_formatter_learn(formatter, &definition)) {
            lmsg_recorder_file_fail(file, LMSG_FAULT_MEMORY);
        }
    }
    lmsg_buffer_free(&sites);
    return !file->fault;
}

static void format_entries(lmsg_formatter *formatter, lmsg_pending *pending,
                           const lmsg_checkpoint *checkpoint, uint64_t frame,
                           lmsg_snapshot *snapshot) {
    lmsg_buffer *lines = &snapshot->lines;
    uint64_t ticks = checkpoint->timebase.ticks;
    lmsg_formatter_set_timebase(formatter, &checkpoint->timebase);
    for (lmsg_entry_run run; (run = lmsg_merge_peek(&pending->merge)).first && !lines->failed;) {
        const lmsg_entry *entry = run.first;
        if (entry->site != LMSG_ENTRY_MARK) {
            lmsg_formatter_write(formatter, run, &snapshot->next_seq, 0, lines);
            ticks = entry->ticks;
            frame = entry->frame;
        }
        lmsg_merge_advance(&pending->merge, lmsg_entry_stride(entry->size));
    }
    if (pending->dropped > checkpoint->dropped) {
        lmsg_formatter_write_dropped(formatter, ticks, frame,
                                     pending->dropped - checkpoint->dropped, snapshot->next_seq++,
                                     lines);
    }
}

bool lmsg_pending_format(lmsg_recorder_file *file, lmsg_pending *pending,
                         const lmsg_checkpoint *checkpoint, uint64_t frame,
                         lmsg_snapshot *snapshot) {
    lmsg_formatter *formatter = lmsg_formatter_create();
    if (!formatter) {
        return lmsg_recorder_file_fail(file, LMSG_FAULT_MEMORY);
    }
    start_merge(file, pending, checkpoint);
    if (learn_sites(file, formatter)) {
        format_entries(formatter, pending, checkpoint, frame, snapshot);
    }
    lmsg_formatter_destroy(formatter);

    for (uint32_t ring = 0; ring < pending->ring_count; ring++) {
        if (pending->rings[ring].cursor.damaged) {
            lmsg_recorder_file_fail(file, LMSG_FAULT_DAMAGED);
        }
    }
    return lmsg_recorder_file_fail(file,
                                   snapshot->lines.failed ? LMSG_FAULT_MEMORY : LMSG_FAULT_NONE);
}
