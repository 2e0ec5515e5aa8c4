/* Merging streams by time. */
#include "unit.h"

#include "model/merge.h"

#include <stdlib.h>

static void add(merge_lane *lane, uint32_t microseconds, uint64_t now_ms) {
    lmsg_buffer line = {};
    lmsg_buffer_printf(&line, "2027-01-02T09:00:00.%06uZ\trest\n", microseconds);
    assert_true(merge_add(lane, lmsg_buffer_slice(&line), now_ms));
    lmsg_buffer_free(&line);
}

/* The time of the next line to leave, or -1. */
static long take(merge_lane *lanes, size_t count, uint64_t now_ms) {
    merge_lane *const pointers[] = {&lanes[0], &lanes[1], &lanes[count - 1]};
    lmsg_slice lines;
    return merge_take(pointers, count, now_ms, &lines) ? strtol(lines.data + 20, nullptr, 10) : -1;
}

static void files_come_out_in_order_however_they_are_read(void **) {
    uint64_t seed = 1;
    merge_lane lanes[3] = {
        {.state = LANE_READING}, {.state = LANE_READING}, {.state = LANE_READING}};
    uint32_t next[3] = {0, 1, 2};
    long expected = 0;
    for (uint64_t now_ms = 0; expected < 3000; now_ms += 100) {
        const uint32_t which = random_below(&seed, 3);
        if (next[which] < 3000) {
            add(&lanes[which], next[which], now_ms);
            next[which] += 3;
        } else {
            lanes[which].state = LANE_ENDED;
        }
        for (long time; (time = take(lanes, 3, now_ms)) >= 0;) {
            assert_int_equal(time, expected++);
        }
    }
    for (size_t i = 0; i < 3; i++) {
        merge_free(&lanes[i]);
    }
}

static void a_silent_game_holds_the_others_up_for_a_moment_only(void **) {
    merge_lane lanes[2] = {};
    add(&lanes[0], 20, 5000);
    assert_int_equal(take(lanes, 2, 5010), -1);
    add(&lanes[1], 10, 5020);
    assert_int_equal(take(lanes, 2, 5020), 10);
    assert_int_equal(take(lanes, 2, 5020 + MERGE_SILENCE_MS - 1), -1);
    assert_int_equal(take(lanes, 2, 5020 + MERGE_SILENCE_MS), 20);
    merge_free(&lanes[0]);
    merge_free(&lanes[1]);
}

static void a_clock_that_is_ahead_delays_its_lines_within_a_bound(void **) {
    merge_lane lanes[2] = {};
    add(&lanes[0], 999999, 0);
    for (uint32_t now_ms = 0; now_ms <= MERGE_WAIT_LIMIT_MS; now_ms += 10) {
        add(&lanes[1], now_ms, now_ms);
        assert_int_equal(take(lanes, 2, now_ms), now_ms);
        assert_int_equal(take(lanes, 2, now_ms), now_ms < MERGE_WAIT_LIMIT_MS ? -1 : 999999);
    }
    merge_free(&lanes[0]);
    merge_free(&lanes[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_come_out_in_order_however_they_are_read),
        cmocka_unit_test(a_silent_game_holds_the_others_up_for_a_moment_only),
        cmocka_unit_test(a_clock_that_is_ahead_delays_its_lines_within_a_bound),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
