/* Snapshots of recorders in exact states, and of damaged ones. */
#include "forge.h"
#include "must_open.h"
#include "unit.h"

#include "recorder/definition.h"
#include "recovery/snapshot.h"
#include "system/system.h"
#include "wire/record.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#define LINE(seq) "2027-01-02T09:00:00.000000Z\t" #seq "\t7\tmain\t2\tai\tLog\t-\tline " #seq "\n"

static char path[] = "/tmp/msgcon-recorder-XXXXXX";
static lmsg_buffer sites;
static lmsg_buffer rings[FORGE_RING_COUNT];
static lmsg_buffer said;

static void add_entry(lmsg_buffer *ring, uint32_t site, uint64_t ticks, const char text[8]) {
    const lmsg_entry entry = {.size = sizeof entry + 8, .site = site, .ticks = ticks, .frame = 8};
    lmsg_buffer_append(ring, &entry, sizeof entry);
    lmsg_buffer_append(ring, text, 8);
}

static int set_up(void **) {
    const lmsg_definition text = {
        LMSG_SITE_TEXT, 2, LMSG_SLICE("ai"), LMSG_SLICE("Log"), LMSG_SLICE("-"), LMSG_SLICE("")};
    lmsg_definition_encode(&text, &sites);
    add_entry(&rings[1], 0, 1, "first...");
    add_entry(&rings[0], 0, 2, "second..");
    add_entry(&rings[1], LMSG_ENTRY_MARK, 3, "no line.");
    add_entry(&rings[1], 0, 4, "third...");
    return close(mkstemp(path));
}

static int tear_down(void **) {
    return remove(path);
}

/* Lines 1 and 2, a hole, lines 7 to 9, and three entries in rings, one of which wraps. */
static forged usual(void) {
    return (forged){
        .next_seq = 10,
        .sites = lmsg_buffer_slice(&sites),
        .head = LMSG_SLICE(LINE(1) LINE(2)),
        .before_seam = LMSG_SLICE(LINE(7) LINE(8)),
        .after_seam = LMSG_SLICE(LINE(9)),
        .rings = {lmsg_buffer_slice(&rings[0]), lmsg_buffer_slice(&rings[1])},
        .tail = LMSG_THREAD_RING_SIZE - LMSG_RING_DATA_OFFSET - 40,
    };
}

static void write_recorder(forged parts) {
    FILE *file = must_open(path, "wb");
    forge(file, &parts);
    fclose(file);
}

static void overwrite(uint64_t offset, lmsg_slice bytes) {
    FILE *file = must_open(path, "r+b");
    forge_bytes(file, offset, bytes);
    fclose(file);
}

/* Sums up a snapshot as in "1 2 [3+4] 7 | 8": seqs, the gap, and where provisional lines start. */
static void sum_up(const lmsg_snapshot *snapshot) {
    for (lmsg_slice rest = lmsg_buffer_slice(&snapshot->lines); rest.length > 0;) {
        const size_t offset = snapshot->lines.length - rest.length;
        lmsg_record record;
        if (snapshot->gap_count > 0 && offset == snapshot->gap_offset) {
            lmsg_buffer_printf(&said, "[%" PRIu64 "+%" PRIu64 "] ", snapshot->gap_from,
                               snapshot->gap_count);
        }
        lmsg_buffer_append_text(&said, offset == snapshot->provisional_offset ? "| " : "");
        if (lmsg_record_take(&rest, &record)) {
            lmsg_buffer_printf(&said, "%" PRIu64 " ", record.seq);
        }
        if (record.seq >= snapshot->provisional_seq) {
            lmsg_buffer_printf(&said, "%.*s ", LMSG_SLICE_ARGUMENTS(record.body));
        }
    }
}

/* The sum, or the error without the path that it must start with. */
static const char *read_from(uint64_t from) {
    lmsg_snapshot snapshot;
    lmsg_buffer_clear(&said);
    lmsg_recorder_file *file = lmsg_recorder_file_open(path, &said);
    const bool taken = file && lmsg_snapshot_take(file, from, &snapshot, &said);
    lmsg_recorder_file_close(file);
    if (!taken) {
        assert_true(lmsg_slice_starts_with(lmsg_buffer_slice(&said), lmsg_slice_of(path)));
        return lmsg_buffer_text(&said) + strlen(path);
    }
    sum_up(&snapshot);
    lmsg_snapshot_free(&snapshot);
    return lmsg_buffer_text(&said);
}

#define PENDING "| 10 first... 11 second.. 12 third... "

static void a_snapshot_starts_where_it_is_asked_to(void **) {
    write_recorder(usual());
    assert_string_equal(read_from(0), "1 2 [3+4] 7 8 9 " PENDING);
    assert_string_equal(read_from(2), "2 [3+4] 7 8 9 " PENDING);
    assert_string_equal(read_from(3), "[3+4] 7 8 9 " PENDING);
    assert_string_equal(read_from(6), "[6+1] 7 8 9 " PENDING);
    assert_string_equal(read_from(7), "7 8 9 " PENDING);
    assert_string_equal(read_from(9), "9 " PENDING);
    assert_string_equal(read_from(12), "| 12 third... ");
    assert_string_equal(read_from(UINT64_MAX), "");
}

static void drops_that_no_record_counts_yet_come_last(void **) {
    forged parts = usual();
    parts.dropped = 5;
    write_recorder(parts);
    assert_string_equal(read_from(12), "| 12 third... 13 count=5 ");
}

static void lines_overwritten_during_a_copy_have_aged_out(void **) {
    forged parts = usual();
    const lmsg_slice overwritten[] = {
        LMSG_SLICE(LINE(10) "of line 7\n" LINE(8)),
        LMSG_SLICE(LINE(10) "00.000000Z\t7\t7\tmain\t2\tai\tLog\t-\tline 7\n" LINE(8)),
        LMSG_SLICE(LINE(10) "line %d of T09:00:00.00000Z\t7\t7\tmain\t2\tai\tLog\t-\t7\n" LINE(8)),
    };
    for (size_t i = 0; i < LMSG_COUNT_OF(overwritten); i++) {
        parts.before_seam = overwritten[i];
        write_recorder(parts);
        assert_string_equal(read_from(0), "1 2 [3+5] 8 9 " PENDING);
    }
}

static const char *salvage(void) {
    lmsg_snapshot snapshot;
    lmsg_recorder_file *file = lmsg_recorder_file_open(path, &said);
    assert_false(lmsg_snapshot_take(file, 0, &snapshot, &said));
    assert_true(lmsg_snapshot_salvage(file, &snapshot));
    lmsg_recorder_file_close(file);
    lmsg_buffer_clear(&said);
    sum_up(&snapshot);
    lmsg_snapshot_free(&snapshot);
    return lmsg_buffer_text(&said);
}

static void missing_or_broken_lines_are_damage(void **) {
    forged cases[] = {usual(), usual(), usual(), usual(), usual(), usual()};
    cases[0].head = LMSG_SLICE(LINE(2));
    cases[1].before_seam = LMSG_SLICE(LINE(6) LINE(8));
    cases[2].after_seam.length--;
    cases[3].next_seq++;
    cases[4].sites.length--;
    cases[5].rings[1].length -= 8;
    const char *const left[] = {
        "2 [3+4] 7 8 9 " PENDING,
        "1 2 [3+3] 6 8 9 " PENDING,
        "1 2 [3+4] 7 8 9 " PENDING,
        "1 2 [3+4] 7 8 9 | 11 first... 12 second.. 13 third... ",
        ("1 2 [3+4] 7 8 9 | 10 [message from unknown site 0] 11 [message from unknown site 0] "
         "12 [message from unknown site 0] "),
        "1 2 [3+4] 7 8 9 | 10 first... 11 second.. ",
    };
    for (size_t i = 0; i < LMSG_COUNT_OF(cases); i++) {
        write_recorder(cases[i]);
        assert_string_equal(read_from(0), ": the recorder is damaged");
        assert_string_equal(salvage(), left[i]);
    }
}

static void a_counter_that_points_past_the_end_costs_no_line(void **) {
    const uint32_t wrong = 1000;
    write_recorder(usual());
    overwrite(offsetof(lmsg_recorder_header, ring_count), (lmsg_slice){(const char *)&wrong, 4});
    overwrite(offsetof(lmsg_recorder_header, sites_length), LMSG_SLICE("\x7f\x7f\x7f\x7f\x7f"));
    assert_string_equal(salvage(), "1 2 [3+4] 7 8 9 " PENDING);
}

static void a_file_cut_anywhere_is_refused(void **) {
    write_recorder(usual());
    for (off_t size = sizeof(lmsg_recorder_header) + 600; size >= 0;
         size -= size > 1000 && size < (off_t)sizeof(lmsg_recorder_header) ? 499 : 1) {
        assert_int_equal(truncate(path, size), 0);
        assert_string_equal(read_from(0),
                            size < 8 ? ": not a recorder" : ": the recorder is cut short");
    }
}

static void a_file_cut_while_it_is_open_is_refused(void **) {
    lmsg_snapshot snapshot;
    write_recorder(usual());
    lmsg_recorder_file *file = lmsg_recorder_file_open(path, &said);
    assert_int_equal(truncate(path, 0), 0);
    assert_false(lmsg_snapshot_take(file, 0, &snapshot, &said));
    assert_int_equal(snapshot.lines.length, 0);
    lmsg_recorder_file_close(file);
}

static void an_unknown_version_is_refused_by_its_number(void **) {
    const uint32_t version = 2;
    write_recorder(usual());
    overwrite(offsetof(lmsg_recorder_header, version), (lmsg_slice){(const char *)&version, 4});
    assert_non_null(strstr(read_from(0), "has format version 2"));
}

static void a_name_that_could_act_on_a_terminal_is_damage(void **) {
    write_recorder(usual());
    overwrite(offsetof(lmsg_recorder_header, name), LMSG_SLICE("\033[2J"));
    assert_string_equal(read_from(0), ": the recorder is damaged");
}

static void the_state_follows_the_lock_and_the_heartbeat(void **) {
    const uint64_t beat = lmsg_clock_steady_ns() + UINT64_C(1000000000000);
    const uint32_t exited = LMSG_RECORDER_EXITED;
    lmsg_file game;
    write_recorder(usual());
    assert_int_equal(lmsg_file_open(path, &game), 0);
    assert_int_equal(lmsg_file_lock(game), 0);
    lmsg_recorder_file *file = lmsg_recorder_file_open(path, &said);
    assert_int_equal(lmsg_recorder_file_game(file)->state, LMSG_GAME_STOPPED);
    assert_string_equal(read_from(9), "9 " PENDING);

    overwrite(offsetof(lmsg_recorder_header, heartbeat_ns), (lmsg_slice){(const char *)&beat, 8});
    assert_int_equal(lmsg_recorder_file_game(file)->state, LMSG_GAME_RUNNING);
    lmsg_file_close(game);
    assert_int_equal(lmsg_recorder_file_game(file)->state, LMSG_GAME_CRASHED);
    overwrite(offsetof(lmsg_recorder_header, state), (lmsg_slice){(const char *)&exited, 4});
    assert_int_equal(lmsg_recorder_file_game(file)->state, LMSG_GAME_EXITED);
    lmsg_recorder_file_close(file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_snapshot_starts_where_it_is_asked_to),
        cmocka_unit_test(drops_that_no_record_counts_yet_come_last),
        cmocka_unit_test(lines_overwritten_during_a_copy_have_aged_out),
        cmocka_unit_test(missing_or_broken_lines_are_damage),
        cmocka_unit_test(a_counter_that_points_past_the_end_costs_no_line),
        cmocka_unit_test(a_file_cut_anywhere_is_refused),
        cmocka_unit_test(a_file_cut_while_it_is_open_is_refused),
        cmocka_unit_test(an_unknown_version_is_refused_by_its_number),
        cmocka_unit_test(a_name_that_could_act_on_a_terminal_is_damage),
        cmocka_unit_test(the_state_follows_the_lock_and_the_heartbeat),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
