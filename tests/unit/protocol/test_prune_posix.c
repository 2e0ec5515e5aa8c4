/* Stems, the list of games, and pruning, in a folder of forged recorders. */
#include "forge.h"
#include "must_open.h"
#include "unit.h"

#include "base/allocate.h"
#include "recovery/prune.h"
#include "recovery/snapshot.h"
#include "recovery/stem.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

static char folder[32];

static int set_up(void **) {
    memcpy(folder, "/tmp/msgcon-folder-XXXXXX", sizeof "/tmp/msgcon-folder-XXXXXX");
    return mkdtemp(folder) ? 0 : -1;
}

static void remove_entry(const char *name, void *) {
    char path[512];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    remove(path);
}

static int tear_down(void **) {
    lmsg_folder_each(folder, remove_entry, nullptr);
    return rmdir(folder);
}

static lmsg_stem_path recorder_of(uint32_t pid) {
    return lmsg_stem_path_of(&(lmsg_stem){folder, "forged", pid, 0}, LMSG_STEM_RECORDER);
}

static bool exists(uint32_t pid) {
    return access(recorder_of(pid).text, F_OK) == 0;
}

/* The higher its pid, the later it ended. Each line has 1 KiB. */
static void add_run(uint32_t pid, bool exited, uint64_t line_count) {
    lmsg_buffer lines = {};
    for (uint64_t seq = 1; seq <= line_count; seq++) {
        lmsg_buffer_printf(&lines, "time\t%" PRIu64 "\t%0*d\n", seq, 1010, 0);
    }
    FILE *file = must_open(recorder_of(pid).text, "wb");
    forge(file, &(forged){.exited = exited,
                          .heartbeat_ns = pid,
                          .next_seq = line_count + 1,
                          .before_seam = lmsg_buffer_slice(&lines)});
    fclose(file);
    lmsg_buffer_free(&lines);
}

static lmsg_snapshot snapshot_of(uint32_t pid) {
    lmsg_buffer error = {};
    lmsg_snapshot snapshot;
    lmsg_recorder_file *file = lmsg_recorder_file_open(recorder_of(pid).text, &error);
    assert_true(lmsg_snapshot_take(file, 0, &snapshot, &error));
    lmsg_recorder_file_close(file);
    return snapshot;
}

static void only_a_games_own_names_are_stems(void **) {
    const char *const good[] = {"a.1.rec", "my-game_2.4121-3.sock", "a.7.token", ".a.1-1.new"};
    const char *const bad[] = {"a.rec",    "a.1",       "a.01.rec",         "a.1-.rec", "a.1-0.rec",
                               ".a.1.rec", "a.1.new",   "a b.1.rec",        "..1.new",  "a.1.rec.1",
                               "a.1.log",  "a.-1.sock", "a.4294967296.rec", ""};
    lmsg_stem stem;
    lmsg_stem_file kind;
    for (size_t i = 0; i < LMSG_COUNT_OF(good); i++) {
        assert_true(lmsg_stem_parse("", good[i], &stem, &kind));
        const lmsg_stem_path path = lmsg_stem_path_of(&stem, kind);
        assert_string_equal(path.text + 1, good[i]);
    }
    for (size_t i = 0; i < LMSG_COUNT_OF(bad); i++) {
        assert_false(lmsg_stem_parse("", bad[i], &stem, &kind));
    }
}

static void a_claimed_stem_is_neither_handed_out_nor_pruned(void **) {
    lmsg_stem held = {folder, "forged", 5, 0};
    lmsg_stem next;
    lmsg_file drafts[2];
    add_run(5, false, 1);
    assert_int_equal(lmsg_stem_take(&held, &drafts[0]), 0);
    assert_int_equal(lmsg_stem_claim(folder, "forged", 5, &next, &drafts[1]), 0);
    assert_int_equal(next.twin, 1);

    int64_t before;
    int64_t after;
    lmsg_file_modified(recorder_of(5).text, &before);
    lmsg_prune(folder);
    lmsg_file_modified(recorder_of(5).text, &after);
    assert_true(before == after && lmsg_stem_has(&held, LMSG_STEM_DRAFT));
    lmsg_stem_release(&held, drafts[0]);
    lmsg_stem_release(&next, drafts[1]);
}

static void past_the_count_the_oldest_exits_go_first(void **) {
    for (uint32_t pid = 1; pid <= LMSG_DEAD_COUNT_LIMIT + 3; pid++) {
        add_run(pid, pid > 2, 1);
    }
    lmsg_prune(folder);
    for (uint32_t pid = 1; pid <= LMSG_DEAD_COUNT_LIMIT + 3; pid++) {
        assert_int_equal(exists(pid), pid < 3 || pid > 5);
    }
    lmsg_games games = {};
    assert_int_equal(lmsg_games_find(folder, &games), 0);
    assert_int_equal(games.count, LMSG_DEAD_COUNT_LIMIT);
    assert_int_equal(games.items[0].state, LMSG_GAME_CRASHED);
    assert_string_equal(games.items[0].run, "0123abcd");
    lmsg_games_free(&games);
}

static void crashes_do_not_push_out_the_latest_exit(void **) {
    for (uint32_t pid = 1; pid <= LMSG_DEAD_COUNT_LIMIT + 2; pid++) {
        add_run(pid, pid <= 2, 1);
    }
    lmsg_prune(folder);
    assert_true(!exists(1) && exists(2) && !exists(3) && exists(4));
}

static void a_game_that_needs_room_leaves_the_latest_and_the_small(void **) {
    for (uint32_t pid = 1; pid <= 5; pid++) {
        add_run(pid, pid > 3, pid == 1 ? 1 : 2000);
    }
    lmsg_prune_for_room(folder);
    assert_true(exists(1) && !exists(2) && exists(3) && !exists(4) && exists(5));
}

static void trimming_keeps_the_first_and_the_last_of_too_many_lines(void **) {
    add_run(1, false, 20000);
    lmsg_prune(folder);
    lmsg_snapshot snapshot = snapshot_of(1);
    assert_in_range(snapshot.gap_offset, LMSG_MIB, LMSG_MIB + LMSG_KIB);
    assert_in_range(snapshot.lines.length, 15 * LMSG_MIB - LMSG_KIB, 15 * LMSG_MIB + LMSG_KIB);
    assert_int_equal(snapshot.next_seq, 20001);
    assert_true(snapshot.gap_count > 0);
    lmsg_snapshot_free(&snapshot);
}

static void an_open_recorder_stays_readable_when_it_is_trimmed(void **) {
    lmsg_buffer error = {};
    lmsg_snapshot snapshot;
    add_run(1, false, 3);
    lmsg_recorder_file *file = lmsg_recorder_file_open(recorder_of(1).text, &error);
    lmsg_prune(folder);
    assert_true(lmsg_snapshot_take(file, 0, &snapshot, &error));
    assert_int_equal(snapshot.next_seq, 4);
    lmsg_snapshot_free(&snapshot);
    lmsg_recorder_file_close(file);
}

static long allocations_left = -1;

static void *resize_until_none_is_left(void *block, [[maybe_unused]] size_t old_size,
                                       size_t new_size, void *) {
    if (new_size == 0) {
        free(block);
        return nullptr;
    }
    return allocations_left-- == 0 ? nullptr : realloc(block, new_size);
}

static void a_failed_allocation_costs_no_recorder(void **) {
    lmsg_allocate_with(resize_until_none_is_left, nullptr);
    for (long failing = 0, spare = -1; spare < 0; failing++) {
        add_run(1, false, 3);
        add_run(2, false, 3);
        allocations_left = failing;
        lmsg_prune(folder);
        spare = allocations_left;
        allocations_left = -1;
        for (uint32_t pid = 1; pid <= 2; pid++) {
            lmsg_snapshot snapshot = snapshot_of(pid);
            assert_true(snapshot.next_seq == 4 && snapshot.gap_count == 0);
            lmsg_snapshot_free(&snapshot);
        }
    }
    lmsg_allocate_with(nullptr, nullptr);
}

#define FOLDER_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_games_own_names_are_stems),
        FOLDER_TEST(a_claimed_stem_is_neither_handed_out_nor_pruned),
        FOLDER_TEST(past_the_count_the_oldest_exits_go_first),
        FOLDER_TEST(crashes_do_not_push_out_the_latest_exit),
        FOLDER_TEST(a_game_that_needs_room_leaves_the_latest_and_the_small),
        FOLDER_TEST(trimming_keeps_the_first_and_the_last_of_too_many_lines),
        FOLDER_TEST(an_open_recorder_stays_readable_when_it_is_trimmed),
        FOLDER_TEST(a_failed_allocation_costs_no_recorder),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
