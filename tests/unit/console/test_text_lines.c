/* Reading ordinary text: cleaning it, finding its tags, and making it safe to show. */
#include "unit.h"

#include "base/bounds.h"
#include "files/text_lines.h"
#include "files/text_tags.h"
#include "print/safe.h"
#include "print/styles.h"
#include "text/escape.h"
#include "wire/json.h"

static void collect(lmsg_slice line, void *user) {
    lmsg_buffer_append_slice(user, line);
    lmsg_buffer_append_char(user, '|');
}

static void output_is_cleaned_wherever_it_is_cut(void **) {
    static const char *const ROWS[][2] = {
        {"one\ntwo\r\n\nlast", "one|two||last|"},
        {"\033[1;31mred\033[0m \033(Bplain\a\n\033[0m", "red plain|"},
        {"\033]0;title\aa\033]8;;link\033\\b\n", "ab|"},
        {"loading 10%\rloading 100%\rdone\r\r\n", "done|"},
        {"1/3\033[2K\033[1G2/3\n", "2/3|"},
        {"ab\b \bc \xc3\xa9\b!\n\b\bx\n", "ac !|x|"},
        {"\033]never closed\nnext\033\n\xff\ttab\\\n", "|next|\xff\ttab\\|"},
    };
    for (size_t row = 0; row < LMSG_COUNT_OF(ROWS); row++) {
        const lmsg_slice bytes = lmsg_slice_of(ROWS[row][0]);
        for (size_t cut = 0; cut <= bytes.length; cut++) {
            lmsg_buffer out = {};
            text_lines lines = {.on_line = collect, .user = &out};
            text_lines_feed(&lines, lmsg_slice_first(bytes, cut));
            text_lines_feed(&lines, lmsg_slice_after(bytes, cut));
            text_lines_end(&lines);
            assert_string_equal(lmsg_buffer_text(&out), ROWS[row][1]);
            lmsg_buffer_free(&out);
        }
    }
}

static void a_previewed_line_comes_again_only_if_it_grew(void **) {
    static const char *const PIECES[] = {"Loading...", " half", " done\nready", "\nlast"};
    lmsg_buffer out = {};
    text_lines lines = {.on_line = collect, .user = &out};
    for (size_t i = 0; i < LMSG_COUNT_OF(PIECES); i++) {
        text_lines_feed(&lines, lmsg_slice_of(PIECES[i]));
        text_lines_preview(&lines);
    }
    text_lines_end(&lines);
    assert_string_equal(lmsg_buffer_text(&out), "Loading...|Loading... half done|ready|last|");
    lmsg_buffer_free(&out);
}

static void a_huge_line_is_cut_in_bounded_memory(void **) {
    char piece[1000];
    lmsg_buffer out = {};
    text_lines lines = {.on_line = collect, .user = &out};
    for (int i = 0; i < 10000; i++) {
        text_lines_feed(&lines, (lmsg_slice){memset(piece, 'x', sizeof piece), sizeof piece});
    }
    assert_true(lines.line.capacity <= 2 * LMSG_MESSAGE_LIMIT);
    text_lines_feed(&lines, LMSG_SLICE("\nnext\n"));
    text_lines_end(&lines);
    const size_t kept = strspn(lmsg_buffer_text(&out), "x");
    assert_int_equal(kept + 8951488, 10000000);
    assert_string_equal(out.data + kept, " [cut: 8951488 more bytes]|next|");
    lmsg_buffer_free(&out);
}

static void headings_name_the_level_and_the_channel(void **) {
    static const struct {
        const char *line;
        uint8_t level;
        const char *channel;
    } ROWS[] = {
        {"WARNING: low memory", 3, "output"},
        {"[error] no disk", 4, "output"},
        {"ERROR: texture: missing", 4, "output"},
        {"[net] connected", 2, "net"},
        {"[2027-01-02 09:00:00.123] [audio] [warning] late", 3, "audio"},
        {"2027-01-02 09:00:00,123 DEBUG [ai.path] found", 1, "ai.path"},
        {"[2027.01.02-09.00.00:123][  0]LogNet: Error: closed", 4, "LogNet"},
        {"[09:00:00] [Server thread/WARN]: slow", 3, "output"},
        {"main.c:12:3: error: oops", 4, "output"},
        {"SCRIPT ERROR: null", 4, "output"},
        {"FATAL ERROR: gone", 5, "output"},
        {"Fatal error: gone", 5, "output"},
        {"INFO: [error] is what it said", 2, "output"},
        {"found no error: good", 2, "output"},
        {"NO ERROR found", 2, "output"},
        {"0 errors", 2, "output"},
        {"Error count is 0", 2, "output"},
        {"Error loading texture a.png", 4, "output"},
        {"[gl] error while linking", 4, "gl"},
        {"Error handling packet 7", 4, "output"},
        {"Error reporting is on", 2, "output"},
        {"0 error in 3 files", 2, "output"},
        {"Errors in total: 0", 2, "output"},
        {"{\"level\":\"error\",\"msg\":\"x\"}", 4, "output"},
        {"{\"msg\": \"a \\\"level\\\":\\\"error\\\"\", \"severity\": \"WARNING\"}", 3, "output"},
        {"{\"level\":4,\"name\":\"error\"}", 2, "output"},
        {"INFO {\"level\":\"error\"}", 2, "output"},
        {"time=1 level=error msg=x", 4, "output"},
        {"time=1 msg=\"set level=error\" level=debug", 1, "output"},
        {"errors=0 log_level=error", 2, "output"},
        {"set level=error", 2, "output"},
        {"E/Audio: dead", 4, "Audio"},
        {"01-02 09:00:00.123 W/Net  (  412): late", 3, "Net"},
        {"I/O error: none", 2, "output"},
        {"E/W corridor: clear", 2, "output"},
        {"Traceback (most recent call last):", 4, "output"},
        {"Traceback support is on", 2, "output"},
        {"Exception in thread \"main\" java.lang.Error", 4, "output"},
        {"2027-01-02\u00a009:00:00\u202fERROR gone", 4, "output"},
        {"map: q3dm1", 2, "output"},
        {"<bob> hello", 2, "output"},
        {"", 2, "output"},
    };
    for (size_t i = 0; i < LMSG_COUNT_OF(ROWS); i++) {
        const text_tags tags = text_tags_read(lmsg_slice_of(ROWS[i].line));
        if (tags.level != ROWS[i].level || !lmsg_slice_is(tags.channel, ROWS[i].channel)) {
            fail_msg("%s: %d %.*s", ROWS[i].line, tags.level, LMSG_SLICE_ARGUMENTS(tags.channel));
        }
    }
}

static void what_would_act_on_a_terminal_is_spelt_out(void **) {
    lmsg_buffer out = {};
    safe_append(&out, LMSG_SLICE("\033[2J\r\n\x7f\xc2\x9b\x9b\xe2\x80\xae\xe2\x81\xa6\\ \xc3\xa9"));
    assert_string_equal(lmsg_buffer_text(&out),
                        "\\x1b[2J\\r\\n\\x7f\\xc2\\x9b\\x9b\\u202e\\u2066\\ \xc3\xa9");
    lmsg_buffer_clear(&out);
    safe_append_lines(&out, LMSG_SLICE("a\tb\r\n"));
    safe_append_escaped(&out, LMSG_SLICE("C:\\\\x\\x1b\\xe2\\x80\\xae"));
    assert_string_equal(lmsg_buffer_text(&out), "a\tb\\r\nC:\\x\\x1b\\u202e");
    lmsg_buffer_free(&out);
}

static void any_bytes_become_safe(void **) {
    static const char BYTES[] = "a\\\033\n\x7f\xc2\x9b\xe2\x80\xae\xa9\xf0";
    uint64_t seed = 4;
    lmsg_buffer out = {};
    for (int round = 0; round < 20000; round++) {
        char text[40];
        for (size_t i = 0; i < sizeof text; i++) {
            text[i] = BYTES[random_below(&seed, sizeof BYTES)];
        }
        lmsg_buffer_clear(&out);
        safe_append(&out, (lmsg_slice){text, sizeof text});
        assert_int_equal(strlen(lmsg_buffer_text(&out)), lmsg_utf8_length(lmsg_buffer_slice(&out)));
        assert_int_equal(safe_length(lmsg_buffer_slice(&out)), out.length);
        assert_null(strpbrk(out.data, "\033\n\x7f"));
        assert_null(strstr(out.data, "\xc2\x9b"));
    }
    lmsg_buffer_free(&out);
}

static void a_body_is_printed_as_its_unescaped_text_would_be(void **) {
    static const char *const PARTS[] = {"a", "\\",    "\\\\",  "n",        "t",    "\"",
                                        "x", "\\xc3", "\\xa9", "\xc3\xa9", "\xa9", "\xe2\x80\xae"};
    uint64_t seed = 5;
    lmsg_buffer body = {}, text = {}, expected = {}, out = {}, scratch = {};
    lmsg_buffer *const buffers[] = {&body, &text, &expected, &out, &scratch};
    for (int round = 0; round < 20000; round++) {
        for (uint32_t count = random_below(&seed, 16); count > 0; count--) {
            lmsg_buffer_append_text(&body, PARTS[random_below(&seed, LMSG_COUNT_OF(PARTS))]);
        }
        const lmsg_record record = {.type = LMSG_SLICE("Log"), .body = lmsg_buffer_slice(&body)};
        lmsg_unescape(&text, record.body);
        safe_append(&expected, lmsg_buffer_slice(&text));
        safe_append_escaped(&out, record.body);
        assert_string_equal(lmsg_buffer_text(&out), lmsg_buffer_text(&expected));

        lmsg_buffer_clear(&expected);
        lmsg_json_write_string(&expected, lmsg_buffer_slice(&text));
        lmsg_buffer_append_text(&expected, "}\n");
        json_style_append(&scratch, &out, &record);
        assert_string_equal(strstr(lmsg_buffer_text(&out), "\"body\":") + strlen("\"body\":"),
                            lmsg_buffer_text(&expected));
        for (size_t i = 0; i < LMSG_COUNT_OF(buffers); i++) {
            lmsg_buffer_free(buffers[i]);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(output_is_cleaned_wherever_it_is_cut),
        cmocka_unit_test(a_previewed_line_comes_again_only_if_it_grew),
        cmocka_unit_test(a_huge_line_is_cut_in_bounded_memory),
        cmocka_unit_test(headings_name_the_level_and_the_channel),
        cmocka_unit_test(what_would_act_on_a_terminal_is_spelt_out),
        cmocka_unit_test(any_bytes_become_safe),
        cmocka_unit_test(a_body_is_printed_as_its_unescaped_text_would_be),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
