/* Escaping and UTF-8. */
#include "unit.h"

#include "text/escape.h"

static void escapes_what_the_protocol_names(void **) {
    lmsg_buffer out = {};
    lmsg_escape(&out,
                LMSG_SLICE("a\\\t\n\r\"\0\x1b\x7f \xc2\x85 \xc2\xa0\xe2\x82\xac \xff\xe2\x82"));
    assert_string_equal(lmsg_buffer_text(&out), "a\\\\\\t\\n\\r\"\\x00\\x1b\\x7f \\xc2\\x85 "
                                                "\xc2\xa0\xe2\x82\xac \\xff\\xe2\\x82");
    lmsg_buffer_clear(&out);
    lmsg_escape_quoted(&out, LMSG_SLICE("say \"hi\"; #1\n"));
    assert_string_equal(lmsg_buffer_text(&out), "\"say \\\"hi\\\"; #1\\n\"");
    lmsg_buffer_free(&out);
}

static void an_unknown_escape_stays(void **) {
    lmsg_buffer out = {};
    lmsg_unescape(&out, LMSG_SLICE("\\q \\xZ1 \\x4A\\x4a \\x4"));
    lmsg_unescape(&out, LMSG_SLICE("\\"));
    assert_string_equal(lmsg_buffer_text(&out), "\\q \\xZ1 JJ \\x4\\");
    lmsg_buffer_free(&out);
}

static void every_character_reads_back(void **) {
    for (uint32_t character = 0; character <= 0x110000; character++) {
        char bytes[LMSG_UTF8_LIMIT];
        const lmsg_slice text = {bytes, (size_t)(lmsg_utf8_encode(bytes, character) - bytes)};
        const bool exists = character < 0xD800 || (character > 0xDFFF && character < 0x110000);
        uint32_t decoded;
        assert_int_equal(lmsg_utf8_decode(text, &decoded), text.length);
        assert_int_equal(decoded, exists ? character : LMSG_REPLACEMENT);
        assert_int_equal(lmsg_utf8_decode(lmsg_slice_first(text, text.length - 1), &decoded), 0);
    }
}

static void overlong_forms_and_surrogates_are_invalid(void **) {
    static const char *const INVALID[] = {
        "ok\xc0\x80", "ok\xc1\xbf",         "ok\xe0\x9f\xbf",     "ok\xed\xa0\x80",
        "ok\x80",     "ok\xf0\x8f\xbf\xbf", "ok\xf4\x90\x80\x80", "ok\xf8\x88\x80\x80\x80",
    };
    for (size_t i = 0; i < LMSG_COUNT_OF(INVALID); i++) {
        assert_int_equal(lmsg_utf8_length(lmsg_slice_of(INVALID[i])), 2);
    }
}

static void a_cut_splits_no_character(void **) {
    const lmsg_slice text = LMSG_SLICE("a\xf0\x9f\x98\x80\x80\x80");
    static const size_t KEPT[] = {0, 1, 1, 1, 1, 5, 6, 7, 7};
    for (size_t limit = 0; limit < LMSG_COUNT_OF(KEPT); limit++) {
        assert_int_equal(lmsg_utf8_first(text, limit).length, KEPT[limit]);
    }
}

static void scans_stop_at_any_byte_in_any_place(void **) {
    for (size_t length = 1; length <= 50; length++) {
        char *text = test_malloc(length);
        for (size_t place = 0; place < length; place++) {
            for (int byte = 0; byte < 256; byte++) {
                memset(text, 'a', length);
                text[place] = (char)byte;
                const bool is_plain = byte >= ' ' && byte <= '~' && byte != '\\';
                assert_int_equal(lmsg_plain_length((lmsg_slice){text, length}),
                                 is_plain ? length : place);
                assert_int_equal(lmsg_unquoted_length((lmsg_slice){text, length}),
                                 is_plain && byte != '"' ? length : place);
            }
        }
        test_free(text);
    }
}

static void assert_scans_agree_with_decoding(lmsg_slice text) {
    size_t valid = 0;
    size_t plain = SIZE_MAX;
    size_t unquoted = SIZE_MAX;
    uint32_t c;
    for (size_t n; (n = lmsg_utf8_decode(lmsg_slice_after(text, valid), &c)) > 0; valid += n) {
        const bool is_plain = !lmsg_is_control(c) && !lmsg_steers_text(c) && c != '\\';
        plain = is_plain ? plain : LMSG_MIN(plain, valid);
        unquoted = is_plain && c != '"' ? unquoted : LMSG_MIN(unquoted, valid);
    }
    assert_int_equal(lmsg_utf8_length(text), valid);
    assert_int_equal(lmsg_plain_length(text), LMSG_MIN(plain, valid));
    assert_int_equal(lmsg_unquoted_length(text), LMSG_MIN(unquoted, valid));
}

static void scans_past_ascii_judge_any_two_bytes_and_what_follows(void **) {
    static const char THIRDS[] = "a\\\x80\x8e\x90\xa6\xae\xb0\xbf\xc3";
    uint64_t seed = 3;
    for (uint32_t pair = 0; pair < 0x10000; pair++) {
        for (const char *third = THIRDS; *third; third++) {
            char text[48];
            memset(text, 'a', sizeof text);
            lmsg_utf8_encode(text, 0xE9);
            const size_t place = 2 + random_below(&seed, 38);
            const char bytes[] = {(char)(pair >> 8), (char)pair, *third, "a\x80"[pair >> 12 == 15]};
            memcpy(text + place, bytes, sizeof bytes);
            assert_scans_agree_with_decoding((lmsg_slice){text, place + random_below(&seed, 9)});
            assert_scans_agree_with_decoding((lmsg_slice){text, sizeof text});
        }
    }
}

static void scans_go_on_after_any_character(void **) {
    static const uint32_t FIRSTS[] = {' ', 0xA0, 0x600, 0x7F0, 0x1FF0, 0x2030, 0xD7E0, 0xFFF0};
    uint64_t seed = 4;
    for (int round = 0; round < 50000; round++) {
        char text[40 * LMSG_UTF8_LIMIT];
        char *end = text;
        for (uint32_t count = 1 + random_below(&seed, 40); count > 0; count--) {
            const uint32_t first = FIRSTS[random_below(&seed, LMSG_COUNT_OF(FIRSTS))];
            end = lmsg_utf8_encode(end, first + random_below(&seed, 64));
        }
        const size_t length = (size_t)(end - text);
        char *exact = memcpy(test_malloc(length), text, length);
        assert_scans_agree_with_decoding((lmsg_slice){exact, length - random_below(&seed, 2)});
        test_free(exact);
    }
}

static void random_text_reads_back(void **) {
    uint64_t seed = 1;
    for (int round = 0; round < 2000; round++) {
        lmsg_buffer text = {}, escaped = {}, back = {};
        for (uint32_t count = random_below(&seed, round % 100 ? 60 : 9000); count > 0; count--) {
            char bytes[LMSG_UTF8_LIMIT] = {(char)random_next(&seed)};
            const uint32_t character = random_below(&seed, 0x11000) >> random_below(&seed, 12);
            const char *end =
                random_below(&seed, 8) ? lmsg_utf8_encode(bytes, character) : bytes + 1;
            lmsg_buffer_append(&text, bytes, (size_t)(end - bytes));
        }
        lmsg_escape(&escaped, lmsg_buffer_slice(&text));
        assert_int_equal(lmsg_utf8_length(lmsg_buffer_slice(&escaped)), escaped.length);
        for (size_t i = 0; i < escaped.length; i++) {
            assert_true((uint8_t)escaped.data[i] >= ' ' && escaped.data[i] != 0x7F);
        }
        lmsg_unescape(&back, lmsg_buffer_slice(&escaped));
        assert_true(lmsg_slice_equals(lmsg_buffer_slice(&back), lmsg_buffer_slice(&text)));
        lmsg_buffer_free(&text);
        lmsg_buffer_free(&escaped);
        lmsg_buffer_free(&back);
    }
}

static void long_valid_text_is_left_alone(void **) {
    lmsg_buffer text = {}, escaped = {};
    while (text.length < 20000) {
        lmsg_buffer_append_text(&text, "\xe2\x82\xac");
    }
    lmsg_escape(&escaped, lmsg_buffer_slice(&text));
    assert_string_equal(lmsg_buffer_text(&escaped), lmsg_buffer_text(&text));
    lmsg_buffer_free(&text);
    lmsg_buffer_free(&escaped);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(escapes_what_the_protocol_names),
        cmocka_unit_test(an_unknown_escape_stays),
        cmocka_unit_test(every_character_reads_back),
        cmocka_unit_test(overlong_forms_and_surrogates_are_invalid),
        cmocka_unit_test(a_cut_splits_no_character),
        cmocka_unit_test(scans_stop_at_any_byte_in_any_place),
        cmocka_unit_test(scans_past_ascii_judge_any_two_bytes_and_what_follows),
        cmocka_unit_test(scans_go_on_after_any_character),
        cmocka_unit_test(random_text_reads_back),
        cmocka_unit_test(long_valid_text_is_left_alone),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
