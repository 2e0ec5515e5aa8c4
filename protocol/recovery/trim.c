/* Writes a trimmed recorder. */
#include "recovery/trim.h"

#include "recovery/snapshot.h"

/* Where the first line starts that does not start before `offset`. */
static size_t line_start(lmsg_slice lines, size_t offset) {
    if (offset == 0) {
        return 0;
    }
    lmsg_slice rest = lmsg_slice_after(lines, offset - 1);
    lmsg_slice_split(&rest, '\n');
    return lines.length - rest.length;
}

static uint64_t write_trimmed(const lmsg_recorder_file *file, const lmsg_snapshot *snapshot,
                              lmsg_file out) {
    const lmsg_slice lines = lmsg_buffer_slice(&snapshot->lines);
    const size_t head_length = snapshot->gap_count > 0
                                   ? snapshot->gap_offset
                                   : line_start(lines, LMSG_TRIMMED_FIRST_BYTES);
    const size_t room = LMSG_MIN(lines.length - head_length, (size_t)LMSG_TRIMMED_LAST_BYTES);
    const lmsg_slice latest = lmsg_slice_after(lines, line_start(lines, lines.length - room));
    const uint64_t size = sizeof(lmsg_recorder_header) + head_length + latest.length;

    lmsg_recorder_header *header =
        lmsg_file_reserve(out, 0, size) == 0 ? lmsg_pages_map(out, 0, (size_t)size, true) : nullptr;
    if (!header) {
        return 0;
    }
    header->history_offset = sizeof *header;
    header->history_size = head_length + latest.length;
    header->state =
        snapshot->state == LMSG_GAME_EXITED ? LMSG_RECORDER_EXITED : LMSG_RECORDER_RUNNING;
    header->heartbeat_ns = file->game.heartbeat_ns;
    header->checkpoints[0].next_seq = snapshot->next_seq;
    header->checkpoints[0].history = (lmsg_history_bounds){
        .head_length = head_length, .end = latest.length, .skip_from = UINT64_MAX};

    char *history = (char *)(header + 1);
    memcpy(history, lines.data, head_length);
    memcpy(history + head_length, latest.data, latest.length);
    /* The magic and the name come last, so that a file that opens is whole. */
    memcpy(header, &file->header, LMSG_HEADER_FIELD(sites_offset));
    lmsg_pages_unmap(header, (size_t)size);
    return size;
}

uint64_t lmsg_recorder_trim(lmsg_recorder_file *file, lmsg_file out) {
    lmsg_snapshot snapshot;
    lmsg_buffer ignored = {};
    const uint64_t size =
        lmsg_snapshot_take(file, 0, &snapshot, &ignored) ? write_trimmed(file, &snapshot, out) : 0;
    lmsg_snapshot_free(&snapshot);
    lmsg_buffer_free(&ignored);
    return size;
}
