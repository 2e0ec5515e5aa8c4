/* The rules that give channels their levels. */
#include "unit.h"

#include "log/channels.h"

#include <lmsg.h>

static int threshold(const char *channel) {
    return atomic_load(lmsg_channel_threshold(lmsg_slice_of(channel)));
}

static void configure(const char *list) {
    lmsg_buffer error = {};
    assert_true(lmsg_channels_configure(lmsg_slice_of(list), &error));
}

static void a_level_holds_for_channels_below_present_and_future(void **) {
    assert_int_equal(threshold("ai.path"), 0);
    assert_true(lmsg_channels_set(LMSG_SLICE("AI"), 3));
    assert_int_equal(threshold("ai.path"), 3);
    assert_int_equal(threshold("ai.later"), 3);
    assert_int_equal(threshold("aim"), 0);
    assert_true(lmsg_channels_set(LMSG_SLICE(""), 1));
    assert_int_equal(threshold("ai.path"), 1);
    assert_int_equal(threshold("ai.later.still"), 1);
}

static void the_order_of_a_list_does_not_matter(void **) {
    configure(" physics.broad = 4, physics=TRACE,, info ");
    assert_int_equal(threshold("physics.broad"), 4);
    assert_int_equal(threshold("physics.narrow"), 0);
    assert_int_equal(threshold("audio"), 2);
}

static void calls_know_the_highest_threshold(void **) {
    static const char *const NAMES[] = {"", "a", "a.b", "a.b.c", "d"};
    uint64_t seed = 1;
    for (int round = 0; round < 1000; round++) {
        const char *name = NAMES[round ? random_below(&seed, 5) : 0];
        assert_true(lmsg_channels_set(lmsg_slice_of(name), (uint8_t)random_below(&seed, 6)));
        int highest = 0;
        for (size_t i = 0; i < 5; i++) {
            highest = LMSG_MAX(highest, threshold(NAMES[i]));
        }
        assert_int_equal(lmsg_now_.highest_threshold, highest);
    }
}

static void a_bad_list_changes_nothing(void **) {
    configure("info");
    lmsg_buffer error = {};
    assert_false(lmsg_channels_configure(LMSG_SLICE("error,physics=loud"), &error));
    assert_non_null(strstr(lmsg_buffer_text(&error), "\"loud\" is not a level"));
    assert_int_equal(threshold("audio"), 2);
    lmsg_buffer_free(&error);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_level_holds_for_channels_below_present_and_future),
        cmocka_unit_test(the_order_of_a_list_does_not_matter),
        cmocka_unit_test(calls_know_the_highest_threshold),
        cmocka_unit_test(a_bad_list_changes_nothing),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
