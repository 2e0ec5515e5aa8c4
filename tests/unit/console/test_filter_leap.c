/* Leaping through a block finds exactly what matching each of its lines finds. */
#include "unit.h"

#include "filter/tree.h"
#include "text/escape.h"

#include <stdlib.h>

#define PICK(seed, choices) (choices)[random_below(seed, LMSG_COUNT_OF(choices))]

/* Among them are the long s and the Kelvin sign, a Chinese character, and a Cyrillic "go" whose o
 * is small, capital and narrow. */
/* clang-format off */
static const char *const TEXTS[] = {
    "ab", "AB", "a", "b", "c", "abc", " ", " ", "Hit", "it", "x=1", "{", "\\", "\"", "\t", "\n", "sk",
    "\xc5\xbf\xe2\x84\xaa", "\xc3\xa9", "\xc3\x89", "\xe5\x8b\x87", "\xd0\xb3\xd0\xbe",
    "\xd0\x93\xd0\x9e", "\xd0\xb3\xe1\xb2\x82", "\xc2\x85", "\xff", "12", ".", "Dropped",
    "aaaaaaaaaaaaaaaaaaaaab"};
/* clang-format on */

static const char *const PATTERN_PARTS[] = {"ab",
                                            "abc",
                                            "AB",
                                            "a",
                                            "b",
                                            "c",
                                            " ",
                                            "it x",
                                            "Hit",
                                            "sk",
                                            "\xc3\xa9",
                                            "12",
                                            "\\d",
                                            "\\.",
                                            "\\\\",
                                            "\\x61",
                                            "\\t",
                                            ".",
                                            "?",
                                            "*",
                                            "+",
                                            "{2}",
                                            "{0,1}",
                                            "{",
                                            "|",
                                            "|",
                                            "(",
                                            ")",
                                            "(?:",
                                            "(?!",
                                            "(?i)",
                                            "(?x)",
                                            "(ab|12)",
                                            "[ab]",
                                            "[^]a]",
                                            "[[:alpha:]]",
                                            "]",
                                            "^",
                                            "$",
                                            "\\b",
                                            "\\Q",
                                            "\\E",
                                            "\"",
                                            "\xe5\x8b\x87",
                                            "\xd0\xb3\xd0\xbe",
                                            "\\\xc3\xa9",
                                            "\xc2\x85"};

static void append_some(uint64_t *seed, lmsg_buffer *out, uint32_t most) {
    for (uint32_t count = 1 + random_below(seed, most); count > 0; count--) {
        lmsg_buffer_append_text(out, PICK(seed, TEXTS));
    }
}

static void append_line(uint64_t *seed, lmsg_buffer *block, uint64_t seq) {
    static const char *const TYPES[] = {"Log", "Log", "Log", "Log", "Hit", "Hit", "Hit", "Dropped"};
    lmsg_record record = {.seq = seq, .channel = LMSG_SLICE("c"), .source = LMSG_SLICE("s.c:1")};
    record.type = lmsg_slice_of(random_below(seed, 4) ? "Log" : PICK(seed, TYPES));
    record.level = (uint8_t)random_below(seed, 6);
    lmsg_buffer text = {};
    lmsg_buffer body = {};
    append_some(seed, &text, 5);
    if (lmsg_record_is_log(&record)) {
        lmsg_escape(&body, lmsg_buffer_slice(&text));
        lmsg_buffer_append_text(&body, random_below(seed, 50) ? "" : "\\x61\\x62");
    } else {
        lmsg_buffer_printf(&body, "x=%u s=", (unsigned)random_below(seed, 3));
        lmsg_escape_quoted(&body, lmsg_buffer_slice(&text));
    }
    record.body = lmsg_buffer_slice(&body);
    lmsg_record_append(block, &record, 0);
    lmsg_buffer_append_text(block, random_below(seed, 40) ? "" : "{\"method\":\"gap\"}\n");
    lmsg_buffer_free(&text);
    lmsg_buffer_free(&body);
}

static void append_term(uint64_t *seed, lmsg_buffer *out) {
    static const char *const OTHERS[] = {"x=1",     "X>0",       "s!=ab",
                                         "level>2", "\"hit x\"", "\"t x=1\""};
    lmsg_buffer word = {};
    switch (random_below(seed, 5)) {
    case 0:
        lmsg_buffer_append_text(out, PICK(seed, OTHERS));
        break;
    case 1:
        append_some(seed, &word, 3);
        lmsg_escape_quoted(out, lmsg_buffer_slice(&word));
        break;
    default:
        lmsg_buffer_append_char(out, '/');
        for (uint32_t count = 1 + random_below(seed, 5); count > 0; count--) {
            lmsg_buffer_append_text(out, PICK(seed, PATTERN_PARTS));
        }
        lmsg_buffer_append_text(out, random_below(seed, 3) ? "/" : "/i");
    }
    lmsg_buffer_free(&word);
}

static size_t compare(filter *tested, lmsg_slice block, const char *text) {
    size_t matches = 0;
    lmsg_record found;
    for (lmsg_slice rest = block; rest.length > 0;) {
        lmsg_record record;
        const filter_found expected = !lmsg_record_take(&rest, &record) ? FILTER_OTHER
                                      : filter_matches(tested, &record) ? FILTER_MATCH
                                      : lmsg_record_is_dropped(&record) ? FILTER_DROPPED
                                                                        : FILTER_END;
        if (expected != FILTER_END && (filter_next(tested, &block, &found) != expected ||
                                       found.line.data != record.line.data)) {
            fail_msg("%s missed %.*s", text, LMSG_SLICE_ARGUMENTS(record.line));
        }
        matches += expected == FILTER_MATCH;
    }
    assert_int_equal(filter_next(tested, &block, &found), FILTER_END);
    return matches;
}

static void leaping_agrees_with_matching(void **) {
    static const char *const JOINTS[] = {" ", " or ", " or ", " !"};
    uint64_t seed = 3;
    size_t matches = 0;
    for (int blocks = 0; blocks < 40; blocks++) {
        lmsg_buffer lines = {};
        for (uint64_t seq = 1; seq <= 200; seq++) {
            append_line(&seed, &lines, seq);
        }
        char *exact = memcpy(malloc(lines.length), lines.data, lines.length);
        for (int filters = 0; filters < 300; filters++) {
            lmsg_buffer text = {};
            append_term(&seed, &text);
            while (random_below(&seed, 3) == 0) {
                lmsg_buffer_append_text(&text, PICK(&seed, JOINTS));
                append_term(&seed, &text);
            }
            filter_error error;
            filter *tested = filter_parse(lmsg_buffer_slice(&text), &error);
            if (tested) {
                tested->leap = blocks % 2 ? tested->leap : needles_narrow_leap();
                matches +=
                    compare(tested, (lmsg_slice){exact, lines.length}, lmsg_buffer_text(&text));
            }
            filter_destroy(tested);
            lmsg_buffer_free(&text);
        }
        free(exact);
        lmsg_buffer_free(&lines);
    }
    assert_true(matches > 100000);
}

static void text_in_any_script_has_needles(void **) {
    const uint32_t word = PATTERN_LITERAL | PATTERN_BLIND;
    assert_int_equal(needles_of_text(LMSG_SLICE("\xe5\x8b\x87"), word).count, 1);
    assert_int_equal(needles_of_text(LMSG_SLICE("\xe5\x8b\x87."), PATTERN_BLIND).count, 1);
    assert_int_equal(needles_of_text(LMSG_SLICE("\xd0\xb3\xd0\xb5+"), 0).count, 1);
    assert_int_equal(needles_of_text(LMSG_SLICE("\xd0\xb3\xd0\xb5"), word).count, 4);
    assert_int_equal(needles_of_text(LMSG_SLICE("\xd0\xb3?"), 0).count, 0);
}

static void a_filter_cut_at_any_byte_parses_or_points_inside_itself(void **) {
    static const char TEXT[] =
        "!(a.b>=1,2 or \"x\\x41\\\"\"y) /\\/(a|b)[c]{2}/i .level!=3 and type:T";
    for (size_t cut = 1; cut < sizeof TEXT; cut++) {
        char *bytes = memcpy(malloc(cut), TEXT, cut);
        filter_error error = {};
        filter *tested = filter_parse((lmsg_slice){bytes, cut}, &error);
        assert_true(tested || (cut < sizeof TEXT - 1 && error.offset <= cut && error.message[0]));
        filter_destroy(tested);
        free(bytes);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(leaping_agrees_with_matching),
        cmocka_unit_test(text_in_any_script_has_needles),
        cmocka_unit_test(a_filter_cut_at_any_byte_parses_or_points_inside_itself),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
