/* The line editor and completion. */
#include "unit.h"

#include "model/completion.h"
#include "text/escape.h"

static void expect(const editor *line, const char *with_cursor) {
    lmsg_buffer shown = {};
    lmsg_buffer_append_slice(&shown, lmsg_slice_first(editor_text(line), line->cursor));
    lmsg_buffer_append_char(&shown, '|');
    lmsg_buffer_append_slice(&shown, lmsg_slice_after(editor_text(line), line->cursor));
    assert_slice_equal(lmsg_buffer_slice(&shown), with_cursor);
    lmsg_buffer_free(&shown);
}

static void edits_do_what_they_do_in_readline(void **) {
    static const struct {
        edit what;
        const char *result;
    } steps[] = {
        {EDIT_WORD_LEFT, "set physics.gravity -9.|8"},
        {EDIT_KILL_TO_BLANK, "set physics.gravity |8"},
        {EDIT_KILL_WORD_LEFT, "set physics.|8"},
        {EDIT_START, "|set physics.8"},
        {EDIT_YANK, "gravity -9.|set physics.8"},
        {EDIT_UNDO, "|set physics.8"},
        {EDIT_WORD_RIGHT, "set| physics.8"},
        {EDIT_KILL_WORD_RIGHT, "set|.8"},
        {EDIT_TRANSPOSE, "se.t|8"},
        {EDIT_DELETE_RIGHT, "se.t|"},
        {EDIT_TRANSPOSE, "set.|"},
        {EDIT_DELETE_LEFT, "set|"},
        {EDIT_LEFT, "se|t"},
        {EDIT_KILL_TO_END, "se|"},
        {EDIT_KILL_TO_START, "|"},
        {EDIT_YANK, "set|"},
    };
    editor line = {};
    editor_insert(&line, LMSG_SLICE("set physics.gravity -9.8"));
    for (size_t i = 0; i < LMSG_COUNT_OF(steps); i++) {
        editor_apply(&line, steps[i].what);
        expect(&line, steps[i].result);
    }
    editor_free(&line);
}

static void no_edit_splits_a_character(void **) {
    static const char *const pieces[] = {"a", " ", "\xC3\xA9", "\xE8\xAA\x9E", "\xF0\x9F\x98\x80",
                                         "."};
    uint64_t seed = 5;
    editor line = {};
    for (int round = 0; round < 20000; round++) {
        if (random_below(&seed, 2) && line.text.length < 200) {
            editor_insert(&line, lmsg_slice_of(pieces[random_below(&seed, LMSG_COUNT_OF(pieces))]));
        } else {
            editor_apply(&line, (edit)random_below(&seed, EDIT_INSERT));
        }
        assert_true(line.cursor <= line.text.length);
        assert_int_equal(lmsg_utf8_length(editor_text(&line)), line.text.length);
        assert_int_equal(lmsg_utf8_length(lmsg_slice_first(editor_text(&line), line.cursor)),
                         line.cursor);
    }
    editor_free(&line);
}

static void tab_inserts_what_is_certain_and_then_steps_through_the_rest(void **) {
    editor line = {};
    completion found = {};
    editor_insert(&line, LMSG_SLICE("get t"));
    completion_begin(&found, 4, 5);
    completion_offer(&found, LMSG_SLICE("t"), LMSG_SLICE("time.paused"), LMSG_SLICE(""));
    completion_offer(&found, LMSG_SLICE("t"), LMSG_SLICE("ai.enabled"), LMSG_SLICE(""));
    completion_offer(&found, LMSG_SLICE("t"), LMSG_SLICE("time.scale"), LMSG_SLICE(""));
    const char *const results[] = {"get time.|", "get time.paused|", "get time.scale|",
                                   "get time.paused|"};
    for (size_t i = 0; i < LMSG_COUNT_OF(results); i++) {
        completion_apply(&found, &line, false);
        expect(&line, results[i]);
    }
    completion_free(&found);
    editor_free(&line);
}

static void a_games_wrong_offsets_stay_inside_the_line(void **) {
    editor line = {};
    completion found = {};
    lmsg_json result;
    assert_true(
        lmsg_json_parse(LMSG_SLICE("{\"start\":90,\"end\":70,\"candidates\":[{\"text\":\"x=\"}]}"),
                        &result, nullptr));
    editor_insert(&line, LMSG_SLICE("ab"));
    completion_read(&found, line.cursor, result);
    completion_apply(&found, &line, false);
    expect(&line, "abx=|");
    completion_free(&found);
    editor_free(&line);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edits_do_what_they_do_in_readline),
        cmocka_unit_test(no_edit_splits_a_character),
        cmocka_unit_test(tab_inserts_what_is_certain_and_then_steps_through_the_rest),
        cmocka_unit_test(a_games_wrong_offsets_stay_inside_the_line),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
