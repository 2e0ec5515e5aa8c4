/* Reading and writing JSON. */
#include "unit.h"

#include "text/escape.h"
#include "wire/json.h"

#include <stdlib.h>

static lmsg_json parsed(const char *text) {
    lmsg_json value = {};
    assert_true(lmsg_json_parse(lmsg_slice_of(text), &value, nullptr));
    return value;
}

static void refuses_what_is_not_json_and_says_where(void **) {
    const struct {
        const char *text;
        size_t offset;
    } cases[] = {
        {"", 0},
        {"{} x", 3},
        {"[1,]", 3},
        {"{\"a\":1,}", 7},
        {"{a:1}", 1},
        {"{\"a\" 1}", 5},
        {"[1}", 2},
        {"01", 1},
        {"1.", 2},
        {"-", 1},
        {"1e+", 3},
        {"+1", 0},
        {"nul", 0},
        {"NaN", 0},
        {"\"a", 2},
        {"\"\t\"", 1},
        {"\"\\q\"", 2},
        {"\"\\u12g4\"", 5},
        {"\"\\u0000\"", 7},
        {"\"\\ud800\"", 8},
        {"\"\xff\"", 1},
        {"\"\xc0\x80\"", 1},
        {"\"\xed\xa0\x80\"", 1},
        {"\x01 1", 0},
    };
    for (size_t i = 0; i < LMSG_COUNT_OF(cases); i++) {
        lmsg_json value;
        lmsg_json_error error;
        assert_false(lmsg_json_parse(lmsg_slice_of(cases[i].text), &value, &error));
        assert_int_equal(error.offset, cases[i].offset);
        assert_non_null(error.cause);
    }
}

static void refuses_a_document_cut_at_any_byte(void **) {
    const char *text = "{\"a\":[true,false,null,-1.5e3,\"\\ud83d\\ude00\\n\xc3\xa9\"],\"b\":{}}";
    for (size_t length = 1; length <= strlen(text); length++) {
        char *exact = memcpy(malloc(length), text, length);
        lmsg_json value;
        assert_int_equal(lmsg_json_parse((lmsg_slice){exact, length}, &value, nullptr),
                         length == strlen(text));
        free(exact);
    }
}

static void takes_64_levels_and_no_more(void **) {
    char text[130];
    memset(text, '[', 65);
    memset(text + 65, ']', 65);
    lmsg_json value;
    assert_true(lmsg_json_parse((lmsg_slice){text + 1, 128}, &value, nullptr));
    assert_false(lmsg_json_parse((lmsg_slice){text, 130}, &value, nullptr));
}

static void finds_members_and_items_as_they_were_written(void **) {
    const lmsg_json object = parsed(
        " { \"A\" : 0, \"s\":\"],\\\"}\\\\\", \"\\u0061\" : [ 1.50 , {\"a\":[]} ] ,\"a\":2 } ");
    assert_true(lmsg_json_is(lmsg_json_member(object, "s"), "],\"}\\"));
    assert_int_equal(lmsg_json_kind_of(lmsg_json_member(object, "b")), LMSG_JSON_ABSENT);
    const lmsg_json array = lmsg_json_member(object, "a");
    lmsg_json item;
    size_t at = 0;
    assert_true(lmsg_json_next(array, &at, nullptr, &item));
    assert_slice_equal(item.text, "1.50");
    assert_true(lmsg_json_next(array, &at, nullptr, &item));
    assert_slice_equal(item.text, "{\"a\":[]}");
    assert_false(lmsg_json_next(array, &at, nullptr, &item));
    assert_int_equal(lmsg_json_kind_of(lmsg_json_member(array, "a")), LMSG_JSON_ABSENT);
    assert_false(lmsg_json_next(parsed("{ }"), &(size_t){}, nullptr, &item));
    assert_false(lmsg_json_next((lmsg_json){}, &(size_t){}, nullptr, &item));
}

static void keeps_integers_exact(void **) {
    uint64_t natural = 0;
    int64_t integer = 0;
    double real = 0;
    assert_true(lmsg_json_to_u64(parsed("18446744073709551615"), &natural) &&
                natural == UINT64_MAX);
    assert_true(lmsg_json_to_i64(parsed("-9223372036854775808"), &integer) && integer == INT64_MIN);
    assert_true(lmsg_json_to_double(parsed("-2.5e-1"), &real) && real == -0.25);
    assert_false(lmsg_json_to_u64(parsed("18446744073709551616"), &natural));
    assert_false(lmsg_json_to_u64(parsed("-1"), &natural));
    assert_false(lmsg_json_to_i64(parsed("9223372036854775808"), &integer));
    assert_false(lmsg_json_to_i64(parsed("1.0"), &integer));
    assert_false(lmsg_json_to_i64((lmsg_json){}, &integer));

    lmsg_buffer out = {};
    lmsg_buffer_append_char(&out, '{');
    lmsg_json_put_u64(&out, "a", natural);
    lmsg_json_write_key(&out, "b");
    lmsg_json_write_i64(&out, integer);
    assert_string_equal(lmsg_buffer_text(&out),
                        "{\"a\":18446744073709551615,\"b\":-9223372036854775808");
    lmsg_buffer_free(&out);
}

static void writes_text_that_cannot_act_on_a_terminal_or_end_a_line(void **) {
    lmsg_buffer out = {};
    lmsg_json_write_string(&out, LMSG_SLICE("\"\\\n\0\x1b\x7f\xc2\x9b\xc3\xa9\xff\xe2\x82"));
    lmsg_json_write_value(&out, parsed("[1,\r\n2]"));
    assert_string_equal(lmsg_buffer_text(&out), "\"\\\"\\\\\\n\\u0000\\u001b\\u007f\\u009b\xc3\xa9"
                                                "\xef\xbf\xbd\xef\xbf\xbd\xef\xbf\xbd\"[1,  2]");
    lmsg_buffer_free(&out);
}

static void random_text_reads_back(void **) {
    uint64_t seed = 1;
    for (int round = 0; round < 2000; round++) {
        char text[64 * LMSG_UTF8_LIMIT];
        char *end = text;
        for (uint32_t count = random_below(&seed, 64); count > 0; count--) {
            end = lmsg_utf8_encode(end, 1 + random_below(&seed, count % 4 ? 0xff : 0x10ffff));
        }
        const lmsg_slice original = {text, (size_t)(end - text)};
        lmsg_buffer json = {};
        lmsg_buffer back = {};
        lmsg_json_write_string(&json, original);
        assert_true(lmsg_json_to_text(parsed(lmsg_buffer_text(&json)), &back));
        assert_true(lmsg_slice_equals(lmsg_buffer_slice(&back), original));
        lmsg_buffer_free(&json);
        lmsg_buffer_free(&back);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(refuses_what_is_not_json_and_says_where),
        cmocka_unit_test(refuses_a_document_cut_at_any_byte),
        cmocka_unit_test(takes_64_levels_and_no_more),
        cmocka_unit_test(finds_members_and_items_as_they_were_written),
        cmocka_unit_test(keeps_integers_exact),
        cmocka_unit_test(writes_text_that_cannot_act_on_a_terminal_or_end_a_line),
        cmocka_unit_test(random_text_reads_back),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
