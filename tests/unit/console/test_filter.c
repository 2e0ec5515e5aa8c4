/* The filter language: what matches, what is refused, and where the error points. */
#include "unit.h"

#include "filter/filter.h"

#define RECORD(columns) "2027-01-02T09:00:00.123456Z\t" columns

static const char *const RECORDS[] = {
    /* a */ RECORD("1\t7\tmain\t2\tai.path\tLog\tsrc/agent.c:88\tagent 3 Stuck in init() or so"),
    /* b */
    RECORD(
        "2\t600\tworker\t3\taim\tLog\treagent.c:8\tone\\ttwo C:\\\\x \xc3\x89t\xc3\xa9 \\xff amount=60"),
    /* c */
    RECORD("3\t8\tmain\t1\tcombat\tDamage\tcombat.c:31\ttarget=7 amount=12.5 cause=\"long fall\""),
    /* d */
    RECORD(
        "4\t9\tmain\t4\tcombat\tDamage\tcombat.c:31\ttarget=-9007199254740993 amount=3.1415927 cause=\"a\\\"b\""),
    /* e */
    RECORD(
        "5\t9\tmain\t0\tai\tMoved\tai.c:1\tlevel=9 at=1,2.5,3 kind=lava on=true x=0.1 big=18446744073709551615 odd=nan"),
};

static const char DESCRIBE[] =
    "{\"types\":[{\"name\":\"Damage\",\"fields\":[{\"name\":\"amount\",\"kind\":\"float\"},"
    "{\"name\":\"cause\",\"kind\":\"string\"}]},"
    "{\"name\":\"Moved\",\"fields\":[{\"name\":\"x\",\"kind\":\"double\"},"
    "{\"name\":\"kind\",\"kind\":\"enum\",\"names\":[\"lava\",\"water\"]}]}]}";

static filter *parsed(const char *text) {
    filter_error error;
    filter *made = filter_parse(lmsg_slice_of(text), &error);
    if (!made) {
        fail_msg("%s: %s", text, error.message);
    }
    return made;
}

static void expect_matches(const char *text, const char *describe, const char *expected) {
    filter *tested = parsed(text);
    filter_set_game(tested, LMSG_SLICE("server"));
    filter_declare(tested, lmsg_slice_of(describe));
    char matched[8] = "";
    for (size_t i = 0; i < LMSG_COUNT_OF(RECORDS); i++) {
        lmsg_record record;
        assert_true(lmsg_record_parse(lmsg_slice_of(RECORDS[i]), &record));
        matched[strlen(matched)] = (char)(filter_matches(tested, &record) ? 'a' + i : 0);
    }
    filter_destroy(tested);
    if (strcmp(matched, expected) != 0) {
        fail_msg("%s matches \"%s\", not \"%s\"", text, matched, expected);
    }
}

#define EXPECT_TABLE(describe, ...)                           \
    static const char *const ROWS[][2] = {__VA_ARGS__};       \
    for (size_t row = 0; row < LMSG_COUNT_OF(ROWS); row++) {  \
        expect_matches(ROWS[row][0], describe, ROWS[row][1]); \
    }

static void words_and_patterns_see_the_text(void **) {
    EXPECT_TABLE(nullptr, {"", "abcde"}, {"stuck", "a"}, {"Stuck", "a"}, {"STUCK", ""},
                 {"\"long fall\"", "c"}, {"\"damage target=7\"", "c"}, {"combat", ""},
                 {"\"one\\ttwo\"", "b"}, {"C:\\x", "b"}, {"\"\\xff\"", "b"},
                 {"\xc3\xa9t\xc3\xa9", "b"}, {"\xc3\x89T", ""}, {"init()", "a"}, {"(init())", "a"},
                 {"\"or\"", "a"}, {"/agent \\d+/", "a"}, {"/stuck/", ""}, {"/stuck/i", "a"},
                 {"/^Damage t/", "cd"}, {"/amount=60$/", "b"}, {"/ .t. /", "b"}, {"a->b", ""},
                 {"/ \\Wt\\D /", "b"}, {"/ . amount/", "b"})
}

static void columns_compare(void **) {
    EXPECT_TABLE(nullptr, {"level>=warn", "bd"}, {"LEVEL<=1", "ce"}, {"level:INFO", "a"},
                 {"level!=2", "bcde"}, {"frame<600", "acde"}, {"seq>3", "de"}, {"channel:ai", "ae"},
                 {"channel=ai", "e"}, {"channel!=ai", "abcd"}, {"type:damage", "cd"},
                 {"thread:worker", "b"}, {"source:agent.c", "a"}, {"source:agent.c:88", "a"},
                 {"source:agent.c:8", ""}, {"game:server", "abcde"}, {"game:client", ""})
}

static void fields_compare(void **) {
    EXPECT_TABLE(nullptr, {"amount>5", "c"}, {"amount=12.50", "c"}, {"amount!=12.5", "d"},
                 {"!amount=12.5", "abde"}, {"cause=\"long fall\"", "c"}, {"cause=long", ""},
                 {"cause=\"a\\\"b\"", "d"}, {"kind=LAVA", "e"}, {"kind!=lava", ""},
                 {".level>5", "e"}, {"on=true", "e"}, {"on=0", ""}, {"at=1,2.50,3", "e"},
                 {"at=1,2.5", ""}, {"at!=1,2,3", "e"}, {"at>0,0,0", "e"}, {"at>0,3,0", ""},
                 {"target=0x7", "c"}, {"target<-9007199254740992", "d"},
                 {"big>18446744073709551614", "e"}, {"big>-1", "e"}, {"odd=nan", "e"},
                 {"odd>0", ""}, {"odd!=0", "e"})
}

static void operators_bind_as_stated(void **) {
    EXPECT_TABLE(nullptr, {"type:Damage level>=warn or stuck", "ad"},
                 {"type:Damage (level>=warn or stuck)", "d"}, {"!type:Log or stuck", "acde"},
                 {"!(type:Log or seq=3)", "de"}, {"!!stuck", "a"}, {"stuck and seq=1", "a"},
                 {"(seq=1)OR(seq=2)", "ab"})
}

static void floats_compare_at_their_declared_width(void **) {
    EXPECT_TABLE(DESCRIBE, {"amount=3.14159265", "d"}, {"amount>3.14159265", "c"},
                 {"amount=12.5000001", "c"}, {"x=0.1", "e"}, {"x=0.100000001", ""},
                 {"x<0.100000001", "e"})
}

static void a_file_tells_the_width_by_its_text(void **) {
    EXPECT_TABLE(nullptr, {"amount=3.14159265", "d"}, {"amount>3.14159265", "c"}, {"x=0.1", "e"},
                 {"x>0.1", ""}, {"x=0.100000001", "e"}, {"x<0.1000000001", "e"})
}

typedef struct refusal {
    const char *text;
    size_t column;
    const char *cause;
} refusal;

static void expect_error(const filter_error *error, refusal expected) {
    if (error->column != expected.column || !strstr(error->message, expected.cause)) {
        fail_msg("%s: column %zu: %s", expected.text, error->column, error->message);
    }
}

static void errors_point_at_the_column(void **) {
    static const refusal ROWS[] = {
        {"a (b", 3, "never closed"},
        {"a)", 2, "closes nothing"},
        {"()", 2, "missing"},
        {"a or", 5, "missing"},
        {"or a", 1, "missing"},
        {"!", 2, "missing"},
        {"\xc3\xa9 \"b", 3, "quote"},
        {"\"a\\qb\"", 3, "escape"},
        {"a /b", 3, "closing /"},
        {"/a(/", 4, "parenthesis"},
        {"/usr/lib", 6, "quotes"},
        {"level>=loud", 8, "not a level"},
        {"frame<x", 7, "whole number"},
        {"channel>a", 8, "colon"},
        {"amount>", 8, "value"},
        {"amount>lots", 8, "number"},
        {"amount > 5", 8, "no blanks"},
        {"a !chanel:ball", 4, "did you mean \"channel\""},
        {"Levle:\"warn\"", 1, "did you mean \"level\""},
        {"chan:ai", 1, "did you mean \"channel\""},
        {"error|warn", 6, "a or b"},
        {"a || b", 3, "/a|b/"},
        {"channel:ai|net", 11, "a or b"},
    };
    for (size_t i = 0; i < LMSG_COUNT_OF(ROWS); i++) {
        filter_error error;
        assert_null(filter_parse(lmsg_slice_of(ROWS[i].text), &error));
        expect_error(&error, ROWS[i]);
    }
    char deep[1000];
    filter_error error;
    assert_null(filter_parse((lmsg_slice){memset(deep, '(', sizeof deep), sizeof deep}, &error));
    expect_error(&error, (refusal){"(((", 65, "deep"});
}

static void what_the_game_lacks_is_refused(void **) {
    static const refusal ROWS[] = {
        {"a type:Damag", 8, "did you mean \"Damage\""},
        {"!amout>5", 2, "did you mean \"amount\""},
        {"x>1 type:Damage", 1, "Damage has no field \"x\""},
        {"kind=lave", 6, "did you mean \"lava\""},
        {"amount=lots", 8, "amount has no value"},
        {"type:Damage amount>5 or x>1 or type:Log or type:Dropped count>0", 0, nullptr},
    };
    for (size_t i = 0; i < LMSG_COUNT_OF(ROWS); i++) {
        filter_error error;
        filter *tested = parsed(ROWS[i].text);
        assert_int_equal(filter_check(tested, lmsg_slice_of(DESCRIBE), &error), !ROWS[i].cause);
        if (ROWS[i].cause) {
            expect_error(&error, ROWS[i]);
        }
        filter_destroy(tested);
    }
}

static void text_that_only_looks_mistyped_is_taken(void **) {
    static const char *const TEXTS[] = {
        "\"chanel:ball\"", "\"a|b\"", "/a|b/",   "cause=\"a|b\"",
        "name:",           "(name:)", "Name::x", "http://x",
    };
    for (size_t i = 0; i < LMSG_COUNT_OF(TEXTS); i++) {
        filter *tested = parsed(TEXTS[i]);
        assert_int_equal(filter_needs(tested), FILTER_NEEDS_BODY);
        filter_destroy(tested);
    }
}

static void a_channel_that_the_game_nearly_has_is_doubted(void **) {
    const lmsg_slice describe =
        LMSG_SLICE("{\"channels\":[{\"name\":\"ball\"},{\"name\":\"physics.body\"}]}");
    static const refusal ROWS[] = {
        {"a or !channel:bal", 15, "did you mean \"ball\""},
        {"channel:physcs", 9, "did you mean \"physics\""},
        {"channel:Ball channel:physics channel:physics.body channel:audio", 0, nullptr},
    };
    for (size_t i = 0; i < LMSG_COUNT_OF(ROWS); i++) {
        filter_error doubt;
        filter *tested = parsed(ROWS[i].text);
        assert_int_equal(filter_doubt(tested, describe, &doubt), ROWS[i].cause != nullptr);
        if (ROWS[i].cause) {
            expect_error(&doubt, ROWS[i]);
        }
        filter_destroy(tested);
    }
}

static void an_index_can_decide_without_the_text(void **) {
    filter *tested = parsed("level>=error or channel:ai stuck");
    const uint32_t known = FILTER_NEEDS_LEVEL | FILTER_NEEDS_CHANNEL;
    assert_int_equal(filter_needs(tested), known | FILTER_NEEDS_BODY);
    lmsg_record record = {.level = 4, .channel = LMSG_SLICE("net")};
    assert_int_equal(filter_judge(tested, &record, known), FILTER_YES);
    record.level = 2;
    assert_int_equal(filter_judge(tested, &record, known), FILTER_NO);
    record.channel = LMSG_SLICE("ai.path");
    assert_int_equal(filter_judge(tested, &record, known), FILTER_MAYBE);
    filter_set_level(tested, 3);
    assert_int_equal(filter_judge(tested, &record, known), FILTER_NO);
    filter_destroy(tested);
}

static void spans_mark_the_words_that_are_sought(void **) {
    filter *tested = parsed("ab /b?\\d*/ !cd level>1");
    filter_span spans[8];
    const filter_span expected[] = {{0, 2}, {2, 4}, {8, 10}, {13, 14}};
    assert_int_equal(filter_spans(tested,
                                  LMSG_SLICE("AB12 cd ab \xc3\xa9"
                                             "7"),
                                  spans, 8),
                     4);
    assert_memory_equal(spans, expected, sizeof expected);
    assert_int_equal(filter_spans(tested, LMSG_SLICE("ababab"), spans, 2), 2);
    filter_destroy(tested);
}

static void a_pattern_that_gives_up_is_counted(void **) {
    filter *tested = parsed("/^(a+)+$/");
    const lmsg_record record = {.type = LMSG_SLICE("Log"),
                                .body = LMSG_SLICE("aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaab")};
    assert_false(filter_matches(tested, &record));
    assert_int_equal(filter_undecided(tested), 1);
    filter_destroy(tested);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(words_and_patterns_see_the_text),
        cmocka_unit_test(columns_compare),
        cmocka_unit_test(fields_compare),
        cmocka_unit_test(operators_bind_as_stated),
        cmocka_unit_test(floats_compare_at_their_declared_width),
        cmocka_unit_test(a_file_tells_the_width_by_its_text),
        cmocka_unit_test(errors_point_at_the_column),
        cmocka_unit_test(what_the_game_lacks_is_refused),
        cmocka_unit_test(text_that_only_looks_mistyped_is_taken),
        cmocka_unit_test(a_channel_that_the_game_nearly_has_is_doubted),
        cmocka_unit_test(an_index_can_decide_without_the_text),
        cmocka_unit_test(spans_mark_the_words_that_are_sought),
        cmocka_unit_test(a_pattern_that_gives_up_is_counted),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
