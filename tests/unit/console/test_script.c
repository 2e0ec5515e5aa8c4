/* The parts of a script that need no game: its text, its assertions and its windows. */
#include "unit.h"

#include "commands/script_file.h"
#include "commands/window.h"

#include <inttypes.h>

static void assert_steps(lmsg_slice text, const char *expected) {
    static const char *const kinds[] = {"command", "expect", "forbid", "assert", "refuse"};
    script_file file = {};
    lmsg_buffer found = {};
    const bool is_sound = script_file_parse(&file, "s", text, &found);
    for (size_t i = 0; is_sound && i < file.count; i++) {
        const script_step *step = &file.steps[i];
        lmsg_buffer_printf(&found, "%zu %s(%.*s) ", step->line_number, kinds[step->kind],
                           LMSG_SLICE_ARGUMENTS(step->text));
    }
    assert_slice_equal(
        lmsg_slice_first(lmsg_buffer_slice(&found), is_sound ? SIZE_MAX : strlen(expected)),
        expected);
    script_file_free(&file);
    lmsg_buffer_free(&found);
}

static void a_file_reads_as_editors_save_it(void **) {
    const char *steps = "2 command(echo hi) 4 expect(hi) ";
    assert_steps(LMSG_SLICE("#!/bin/x\necho hi\n\nexpect hi\n"), steps);
    assert_steps(LMSG_SLICE("\xEF\xBB\xBF#!/bin/x\r\n  echo hi \r\n\t\r\n\tEXPECT\thi"), steps);
    assert_steps(LMSG_SLICE("\recho hi\r\rexpect hi\r"), steps);
}

static void a_comment_ends_a_filter_but_not_a_quote_or_a_pattern(void **) {
    assert_steps(LMSG_SLICE("expect a#b # it's \"done"), "1 expect(a#b) ");
    assert_steps(LMSG_SLICE("forbid \"a #b\" /c #d/ #e"), "1 forbid(\"a #b\" /c #d/) ");
}

static void a_mistake_is_named_with_its_line(void **) {
    assert_steps(LMSG_SLICE("\xFF\xFE"
                            "e\0c\0"),
                 "s:1: this is UTF-16");
    assert_steps(LMSG_SLICE("echo\necho caf\xE9"), "s:2: byte 9 is not valid UTF-8");
    assert_steps(LMSG_SLICE("\n\necho \"open"), "s:3: unclosed quote");
    assert_steps(LMSG_SLICE("expect # nothing"), "s:1: expect needs a filter");
    assert_steps(LMSG_SLICE("forbid (a"), "s:1: bad filter");
    assert_steps(LMSG_SLICE("assert a is 3"), "s:1: write `assert VARIABLE OP VALUE`");
    assert_steps(LMSG_SLICE("assert a == 3; quit"), "s:1: write `assert VARIABLE OP VALUE`");
    assert_steps(LMSG_SLICE("refuse destroy 9"), "s:1: write `refuse \"TEXT\" COMMAND`");
}

static void assertions_compare_by_the_variables_kind(void **) {
    static const struct {
        const char *kind;
        const char *actual;
        const char *text;
        assertion_verdict verdict;
    } cases[] = {
        {"float", "1.2345679", "x == 1.23456789", ASSERTION_HOLDS},
        {"double", "1.2345679", "x == 1.23456789", ASSERTION_FAILS},
        {"float", "-9.8", "x < -9", ASSERTION_HOLDS},
        {"float", "nan", "x <= 1", ASSERTION_FAILS},
        {"float", "nan", "x != 1", ASSERTION_HOLDS},
        {"float", "1", "x == one", ASSERTION_SENSELESS},
        {"int64", "9007199254740993", "x > 9007199254740992", ASSERTION_HOLDS},
        {"uint64", "18446744073709551615", "x = 18446744073709551614", ASSERTION_FAILS},
        {"int32", "10", "x >= 9.5", ASSERTION_HOLDS},
        {"bool", "true", "x == on", ASSERTION_HOLDS},
        {"bool", "true", "x > false", ASSERTION_SENSELESS},
        {"enum", "lava", "x == LAVA", ASSERTION_HOLDS},
        {"string", "007", "x == 7", ASSERTION_FAILS},
        {"string", "a, b", "x == \"a, b\"", ASSERTION_HOLDS},
        {"string", "", "x != \"\"", ASSERTION_FAILS},
        {"float", "1,2.5", "x == 1.0,2.50", ASSERTION_HOLDS},
        {"float", "1,2.5", "x != 1,3", ASSERTION_HOLDS},
        {"float", "1,2.5", "x < 2,2", ASSERTION_FAILS},
        {"float", "1,2.5", "x == 1", ASSERTION_SENSELESS},
    };
    for (size_t i = 0; i < LMSG_COUNT_OF(cases); i++) {
        assertion claim = {};
        lmsg_buffer error = {};
        assert_true(assertion_parse(&claim, lmsg_slice_of(cases[i].text), &error));
        if (assertion_judge(&claim, lmsg_slice_of(cases[i].kind), lmsg_slice_of(cases[i].actual)) !=
            cases[i].verdict) {
            fail_msg("%s %s: %s", cases[i].kind, cases[i].actual, cases[i].text);
        }
        assertion_free(&claim);
    }
}

static void offer(window *late, window *early, uint64_t seq, const char *type, const char *body) {
    lmsg_buffer line = {};
    lmsg_buffer_printf(&line,
                       "2027-01-02T09:00:00.000000Z\t%" PRIu64 "\t7\tmain\t2\tai\t%s\ta.c:1\t%s",
                       seq, type, body);
    lmsg_record record;
    assert_true(lmsg_record_parse(lmsg_buffer_slice(&line), &record));
    window_offer(late, &record);
    window_offer(early, &record);
    lmsg_buffer_free(&line);
}

static void a_window_that_opens_late_misses_nothing(void **) {
    static const char *const bodies[] = {"x", "z", "x z", "q"};
    filter *filters[3];
    for (size_t i = 0; i < LMSG_COUNT_OF(filters); i++) {
        filter_error error;
        filters[i] = filter_parse(lmsg_slice_of(bodies[i]), &error);
    }
    for (uint64_t round = 0; round < 1000; round++) {
        uint64_t seed = round;
        window late = {};
        window early = {};
        for (uint32_t left = 1 + random_below(&seed, 4); left > 0; left--) {
            filter *chosen = filters[random_below(&seed, LMSG_COUNT_OF(filters))];
            assert_true(window_add(&late, chosen) && window_add(&early, chosen));
        }
        const uint64_t start = 1 + random_below(&seed, 30);
        window_open(&early, start);
        for (uint64_t seq = 1; seq < 50; seq++) {
            const bool is_command = seq == start || random_below(&seed, 15) == 0;
            offer(&late, &early, seq, is_command ? "Command" : "Log",
                  is_command ? "line=\"x z\"" : bodies[random_below(&seed, LMSG_COUNT_OF(bodies))]);
        }
        window_open(&late, start);
        for (size_t i = 0; i < late.count; i++) {
            assert_int_equal(late.items[i].met_by, early.items[i].met_by);
            assert_true(late.items[i].met_by == 0 || late.items[i].met_by > start);
        }
        window_free(&late);
        window_free(&early);
    }
    for (size_t i = 0; i < LMSG_COUNT_OF(filters); i++) {
        filter_destroy(filters[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_reads_as_editors_save_it),
        cmocka_unit_test(a_comment_ends_a_filter_but_not_a_quote_or_a_pattern),
        cmocka_unit_test(a_mistake_is_named_with_its_line),
        cmocka_unit_test(assertions_compare_by_the_variables_kind),
        cmocka_unit_test(a_window_that_opens_late_misses_nothing),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
