/* Joins a recorder's formatted and pending lines, and cuts them to what was asked for. */
#include "recovery/snapshot.h"

#include "base/allocate.h"
#include "recovery/formatted.h"
#include "recovery/pending.h"

enum {
    COPY_ATTEMPTS = 4
};

/* A flood may overwrite most of the history while it is copied. What is left is still right, but
 * another attempt, into memory that is warm by then, usually gets more. */
static bool was_overrun(const lmsg_snapshot *snapshot, const lmsg_history_bounds *bounds) {
    return lmsg_game_state_is_live(snapshot->state) && snapshot->gap_count > 0 &&
           snapshot->lines.length - snapshot->gap_offset < (bounds->end - bounds->start) / 2;
}

static bool read_all(lmsg_recorder_file *file, lmsg_pending *pending, lmsg_snapshot *snapshot) {
    if (lmsg_recorder_is_hollow(file)) {
        return lmsg_recorder_file_fail(file, LMSG_FAULT_HOLLOW);
    }
    lmsg_checkpoint checkpoint;
    uint64_t frame = 0;
    uint32_t attempts = 0;
    do {
        if (!lmsg_pending_copy(file, pending) || !lmsg_checkpoint_read(file, &checkpoint) ||
            !lmsg_formatted_read(file, &checkpoint, snapshot, &frame)) {
            return false;
        }
    } while (++attempts < COPY_ATTEMPTS && was_overrun(snapshot, &checkpoint.history));

    snapshot->provisional_offset = snapshot->lines.length;
    snapshot->provisional_seq = snapshot->next_seq =
        LMSG_MIN(checkpoint.next_seq, (uint64_t)INT64_MAX);
    return lmsg_pending_format(file, pending, &checkpoint, frame, snapshot);
}

static size_t length_of_lines(lmsg_slice lines, uint64_t count) {
    lmsg_slice rest = lines;
    for (; count > 0 && rest.length > 0; count--) {
        lmsg_slice_split(&rest, '\n');
    }
    return lines.length - rest.length;
}

static void keep_from(lmsg_snapshot *snapshot, uint64_t from) {
    uint64_t unwanted = from - 1;
    if (from > snapshot->gap_from) {
        const uint64_t in_gap = LMSG_MIN(from - snapshot->gap_from, snapshot->gap_count);
        snapshot->gap_from += in_gap;
        snapshot->gap_count -= in_gap;
        unwanted -= in_gap;
    }
    const size_t length = length_of_lines(lmsg_buffer_slice(&snapshot->lines), unwanted);
    lmsg_buffer_consume(&snapshot->lines, length);
    snapshot->gap_offset -= LMSG_MIN(snapshot->gap_offset, length);
    snapshot->provisional_offset -= LMSG_MIN(snapshot->provisional_offset, length);
}

bool lmsg_snapshot_take(lmsg_recorder_file *file, uint64_t from, lmsg_snapshot *snapshot,
                        lmsg_buffer *error) {
    *snapshot = (lmsg_snapshot){.state = lmsg_recorder_file_game(file)->state};
    lmsg_pending *pending = lmsg_allocate(sizeof *pending);
    if (pending) {
        read_all(file, pending, snapshot);
        lmsg_buffer_free(&pending->bytes);
        lmsg_free(pending);
    } else {
        lmsg_recorder_file_fail(file, LMSG_FAULT_MEMORY);
    }

    if (file->fault) {
        lmsg_recorder_file_explain(file, error);
        lmsg_snapshot_free(snapshot);
    } else if (from > 1) {
        keep_from(snapshot, from);
    }
    return !file->fault;
}

bool lmsg_snapshot_salvage(lmsg_recorder_file *file, lmsg_snapshot *snapshot) {
    lmsg_buffer ignored = {};
    const bool has_history = file->header.history_offset + file->header.history_size <= file->size;
    file->salvaging =
        has_history && (file->fault == LMSG_FAULT_DAMAGED || file->fault == LMSG_FAULT_SHORT);
    const bool taken = file->salvaging && lmsg_snapshot_take(file, 0, snapshot, &ignored);
    file->salvaging = false;
    lmsg_buffer_free(&ignored);
    return taken;
}

void lmsg_snapshot_free(lmsg_snapshot *snapshot) {
    lmsg_buffer_free(&snapshot->lines);
    *snapshot = (lmsg_snapshot){.state = snapshot->state};
}
