/* Copies a recorder's history, which its game may be overwriting, and checks what came out. */
#include "recovery/formatted.h"

#include "wire/record.h"

bool lmsg_checkpoint_read(lmsg_recorder_file *file, lmsg_checkpoint *checkpoint) {
    uint64_t generation;
    do {
        generation = lmsg_recorder_file_u64(file, LMSG_HEADER_FIELD(generation));
        lmsg_recorder_file_read(
            file, LMSG_HEADER_FIELD(checkpoints) + generation % 2 * sizeof *checkpoint, checkpoint,
            sizeof *checkpoint);
    } while (lmsg_recorder_file_u64(file, LMSG_HEADER_FIELD(generation)) != generation &&
             !file->fault);
    return !file->fault;
}

typedef struct position_range {
    uint64_t start;
    uint64_t end;
} position_range;

/* The circle's lines lie before its seam and after it. */
typedef struct circle_parts {
    uint64_t size;
    position_range ranges[2];
} circle_parts;

static bool find_parts(const lmsg_history_bounds *bounds, uint64_t history_size,
                       circle_parts *parts) {
    *parts = (circle_parts){.size = history_size - bounds->head_length};
    if (bounds->head_length > history_size || bounds->start > bounds->end ||
        bounds->end > INT64_MAX || bounds->end - bounds->start > parts->size) {
        return false;
    }
    if (bounds->start < bounds->end) {
        const uint64_t seam = (bounds->start / parts->size + 1) * parts->size;
        const bool skips =
            bounds->skip_from >= bounds->start && bounds->skip_from % parts->size != 0;
        const uint64_t lap_end = skips ? LMSG_MIN(bounds->skip_from, seam) : seam;
        parts->ranges[0] = (position_range){bounds->start, LMSG_MIN(lap_end, bounds->end)};
        parts->ranges[1] = (position_range){seam, LMSG_MAX(seam, bounds->end)};
    }
    return true;
}

/* Copies the head and the circle. Returns how many of the circle's bytes may have been reused. */
static size_t copy_history(lmsg_recorder_file *file, const lmsg_history_bounds *bounds,
                           const circle_parts *parts, lmsg_buffer *lines) {
    const uint64_t circle_offset = file->header.history_offset + bounds->head_length;
    lmsg_recorder_file_append(file, file->header.history_offset, bounds->head_length, lines);
    for (size_t i = 0; i < LMSG_COUNT_OF(parts->ranges); i++) {
        const position_range range = parts->ranges[i];
        if (range.start < range.end) {
            lmsg_recorder_file_append(file, circle_offset + range.start % parts->size,
                                      range.end - range.start, lines);
        }
    }

    lmsg_checkpoint later;
    lmsg_checkpoint_read(file, &later);
    uint64_t reused = 0;
    for (size_t i = 0; i < LMSG_COUNT_OF(parts->ranges); i++) {
        const position_range range = parts->ranges[i];
        reused += LMSG_MIN(LMSG_MAX(later.history.start, range.start), range.end) - range.start;
    }
    return (size_t)reused;
}

/* The lines at the end of a text whose numbers follow one another. */
typedef struct line_run {
    size_t offset;
    uint64_t first_seq;
    uint64_t count;
    uint64_t opening_seq; /* these two are of the whole text */
    uint64_t highest_seq;
    lmsg_slice last_frame;
} line_run;

static line_run find_last_run(lmsg_slice text) {
    line_run run = {};
    for (lmsg_slice rest = text; rest.length > 0;) {
        const size_t offset = text.length - rest.length;
        lmsg_slice columns = lmsg_slice_split(&rest, '\n');
        const bool ended = offset + columns.length < text.length;
        uint64_t seq = 0;
        const lmsg_slice time = lmsg_slice_split(&columns, '\t');
        const bool has_seq = lmsg_slice_to_u64(lmsg_slice_split(&columns, '\t'), &seq);
        /* Newer lines may have ended within an old one's time, and left its number whole. */
        int64_t unix_us;
        const bool is_torn = seq < run.highest_seq && !lmsg_record_time(time, &unix_us);
        if (!has_seq || !ended || is_torn) {
            run.offset = text.length - rest.length;
            run.count = 0;
            continue;
        }
        if (run.count == 0 || seq != run.first_seq + run.count) {
            run.offset = offset;
            run.first_seq = seq;
            run.count = 0;
        }
        run.count++;
        run.opening_seq = run.opening_seq ? run.opening_seq : seq;
        run.highest_seq = LMSG_MAX(run.highest_seq, seq);
        run.last_frame = lmsg_slice_split(&columns, '\t');
    }
    return run;
}

/* The head must count from 1, and the circle up to the checkpoint. In a file copied while its game
 * ran, the circle may start with lines newer than the checkpoint: what they replaced has aged out.
 */
static bool runs_are_sound(const line_run *head, const line_run *circle, uint64_t next_seq) {
    const bool head_is_sound = head->offset == 0 && (head->count == 0 || head->first_seq == 1);
    const bool circle_is_sound =
        (circle->offset == 0 || circle->highest_seq >= next_seq) &&
        (circle->count == 0 || circle->first_seq + circle->count == next_seq);
    return head_is_sound && circle_is_sound && head->count + circle->count < next_seq &&
           next_seq <= INT64_MAX;
}

/* The head and the circle each get back the line end that they had, so that damage joins no lines
 * across them. */
static void restore_line_ends(lmsg_buffer *lines, size_t head_length) {
    const size_t ends[] = {head_length, lines->length};
    for (size_t i = 0; i < LMSG_COUNT_OF(ends); i++) {
        if (ends[i] > 0) {
            lines->data[ends[i] - 1] = '\n';
        }
    }
}

bool lmsg_formatted_read(lmsg_recorder_file *file, const lmsg_checkpoint *checkpoint,
                         lmsg_snapshot *snapshot, uint64_t *frame) {
    lmsg_buffer *lines = &snapshot->lines;
    circle_parts parts;
    if (!find_parts(&checkpoint->history, file->header.history_size, &parts)) {
        return lmsg_recorder_file_fail(file, LMSG_FAULT_DAMAGED);
    }
    lmsg_buffer_clear(lines);
    const size_t reused = copy_history(file, &checkpoint->history, &parts, lines);
    if (file->fault) {
        return false;
    }

    const size_t head_length = (size_t)checkpoint->history.head_length;
    if (head_length + reused > lines->length) { /* the file has shrunk */
        lmsg_buffer_clear(lines);
        return lmsg_recorder_file_fail(file, LMSG_FAULT_SHORT);
    }
    if (file->salvaging) {
        restore_line_ends(lines, head_length);
    }
    const lmsg_slice text = lmsg_buffer_slice(lines);
    const line_run head = find_last_run(lmsg_slice_first(text, head_length));
    const line_run circle = find_last_run(lmsg_slice_after(text, head_length + reused));
    if (!runs_are_sound(&head, &circle, checkpoint->next_seq)) {
        /* For salvage: all the text is kept, whatever it is. */
        snapshot->gap_offset = head_length;
        snapshot->gap_from = head.highest_seq + 1;
        snapshot->gap_count = circle.opening_seq - LMSG_MIN(snapshot->gap_from, circle.opening_seq);
        return lmsg_recorder_file_fail(file, LMSG_FAULT_DAMAGED);
    }
    lmsg_slice_to_u64(circle.count > 0 ? circle.last_frame : head.last_frame, frame);

    const lmsg_slice kept = lmsg_slice_after(text, head_length + reused + circle.offset);
    if (kept.length > 0) {
        memmove(lines->data + head_length, kept.data, kept.length);
    }
    lines->length = head_length + kept.length;
    snapshot->gap_offset = head_length;
    snapshot->gap_from = head.count + 1;
    snapshot->gap_count = checkpoint->next_seq - 1 - head.count - circle.count;
    return true;
}
