/* Recorder files. Most of a real one is empty, so an input holds only the parts that matter, split
 * at '|': sites, head, circle, two rings, and changes to the header. Whatever can be read must read
 * the same once it is trimmed. */
#include "forge.h"
#include "fuzz.h"

#include "recovery/snapshot.h"
#include "recovery/trim.h"
#include "wire/record.h"

#include <sys/mman.h>
#include <unistd.h>

typedef struct scratch {
    FILE *stream;
    char path[32];
} scratch;

static scratch create_scratch(void) {
    scratch created = {.stream = fdopen(memfd_create("recorder", 0), "r+b")};
    REQUIRE(created.stream != nullptr);
    snprintf(created.path, sizeof created.path, "/dev/fd/%d", fileno(created.stream));
    return created;
}

/* Each change is a place in 16 bits and a byte. Places skip the spare checkpoint and most tails. */
static void change_header(FILE *stream, lmsg_slice changes) {
    const size_t front = offsetof(lmsg_recorder_header, checkpoints);
    const size_t places = front + offsetof(lmsg_checkpoint, tails[FORGE_RING_COUNT]);
    for (; changes.length >= 3; changes = lmsg_slice_after(changes, 3)) {
        const size_t place = ((uint8_t)changes.data[0] * 256U + (uint8_t)changes.data[1]) % places;
        forge_bytes(stream, place < front ? place : place + sizeof(lmsg_checkpoint),
                    (lmsg_slice){changes.data + 2, 1});
    }
    fflush(stream);
}

static void write_recorder(FILE *stream, lmsg_slice input) {
    forged parts = {.next_seq = 5, .tail = LMSG_THREAD_RING_SIZE - LMSG_RING_DATA_OFFSET - 48};
    parts.sites = lmsg_slice_split(&input, '|');
    parts.head = lmsg_slice_split(&input, '|');
    const lmsg_slice circle = lmsg_slice_split(&input, '|');
    parts.before_seam = lmsg_slice_first(circle, circle.length / 2);
    parts.after_seam = lmsg_slice_after(circle, circle.length / 2);
    for (size_t i = 0; i < FORGE_RING_COUNT; i++) {
        parts.rings[i] = lmsg_slice_split(&input, '|');
        parts.rings[i].length -= parts.rings[i].length % 8;
    }
    forge(stream, &parts);
    change_header(stream, input);
}

static void check_snapshot(const lmsg_snapshot *snapshot) {
    REQUIRE(snapshot->gap_offset <= snapshot->provisional_offset);
    REQUIRE(snapshot->provisional_offset <= snapshot->lines.length);
    lmsg_slice lines =
        lmsg_slice_after(lmsg_buffer_slice(&snapshot->lines), snapshot->provisional_offset);
    for (uint64_t seq = snapshot->provisional_seq; seq < snapshot->next_seq; seq++) {
        lmsg_record record;
        REQUIRE(lmsg_record_take(&lines, &record) && record.seq == seq);
    }
    REQUIRE(lines.length == 0);
}

static void check_trimming(lmsg_recorder_file *file, const lmsg_snapshot *whole) {
    const scratch trimmed = create_scratch();
    const uint64_t from = 1 + whole->lines.length % 7;
    lmsg_buffer error = {};
    lmsg_snapshot before;
    lmsg_snapshot after;
    REQUIRE(lmsg_recorder_trim(file, fileno(trimmed.stream)) > 0);
    lmsg_recorder_file *again = lmsg_recorder_file_open(trimmed.path, &error);
    REQUIRE(again && lmsg_snapshot_take(again, from, &after, &error));
    REQUIRE(lmsg_snapshot_take(file, from, &before, &error));
    REQUIRE(before.state == after.state && before.next_seq == after.next_seq);
    if (whole->lines.length <= LMSG_TRIMMED_LAST_BYTES) {
        REQUIRE(before.gap_count == after.gap_count);
        REQUIRE(
            lmsg_slice_equals(lmsg_buffer_slice(&before.lines), lmsg_buffer_slice(&after.lines)));
    }
    lmsg_snapshot_free(&before);
    lmsg_snapshot_free(&after);
    lmsg_recorder_file_close(again);
    fclose(trimmed.stream);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const scratch recorder = create_scratch();
    lmsg_buffer error = {};
    lmsg_snapshot snapshot;
    write_recorder(recorder.stream, input_of(data, size));
    lmsg_recorder_file *file = lmsg_recorder_file_open(recorder.path, &error);
    if (file && lmsg_snapshot_take(file, 0, &snapshot, &error)) {
        check_snapshot(&snapshot);
        check_trimming(file, &snapshot);
        lmsg_snapshot_free(&snapshot);
    } else {
        REQUIRE(error.length > 0);
        if (file && lmsg_snapshot_salvage(file, &snapshot)) {
            check_snapshot(&snapshot);
            lmsg_snapshot_free(&snapshot);
        }
    }
    lmsg_recorder_file_close(file);
    lmsg_buffer_free(&error);
    fclose(recorder.stream);
    return 0;
}
