/* The command tokeniser, and its inverse. */
#include "unit.h"

#include "text/words.h"

#include <stdlib.h>

/* Writes each word as <text>, a name as name:<value>, and a ';' between commands. */
static void expect_split(const char *line, const char *expected) {
    lmsg_words words = {};
    lmsg_buffer seen = {};
    for (size_t position = 0; position < strlen(line);) {
        lmsg_buffer_append_text(&seen, position > 0 ? ";" : "");
        assert_int_equal(lmsg_words_read(&words, lmsg_slice_of(line), &position), LMSG_WORDS_OK);
        for (const lmsg_word *word = words.items;
             word != nullptr && word < words.items + words.count; word++) {
            if (word->name_length > 0) {
                lmsg_buffer_printf(&seen, "%.*s:", LMSG_SLICE_ARGUMENTS(lmsg_word_name(word)));
            }
            lmsg_buffer_printf(&seen, "<%s>", lmsg_word_value(word).data);
        }
    }
    assert_string_equal(lmsg_buffer_text(&seen), expected);
    lmsg_buffer_free(&seen);
    lmsg_words_free(&words);
}

static void splits_as_documented(void **) {
    expect_split("  a \t b\r\n", "<a><b>");
    expect_split("a\"b c\"d \"\" e", "<ab cd><><e>");
    expect_split("\"\\t\\n\\r\\\\\\\"\\x41\"", "<\t\n\r\\\"A>");
    expect_split("C:\\new\\x00", "<C:\\new\\x00>");
    expect_split("a#b \"#c\" #d; e", "<a#b><#c>");
    expect_split("a;b ; \"c;d\";;e", "<a>;<b>;<c;d>;;<e>");
    expect_split("x=1 y=\"a b\" \"z=3\" z\"=\"3 =4 p=q=r größe=",
                 "x:<1>y:<a b><z=3><z=3><=4>p:<q=r>größe:<>");
}

static void expect_fault(lmsg_slice line, lmsg_words_status status, const char *text) {
    lmsg_words words = {};
    lmsg_buffer explained = {};
    size_t position = 0;
    assert_int_equal(lmsg_words_read(&words, line, &position), status);
    lmsg_words_explain(status, position, &explained);
    assert_non_null(strstr(lmsg_buffer_text(&explained), text));
    lmsg_buffer_free(&explained);
    lmsg_words_free(&words);
}

static void names_each_fault_and_its_column(void **) {
    expect_fault(LMSG_SLICE("echo \"a"), LMSG_WORDS_UNCLOSED_QUOTE, "unclosed quote at column 6");
    expect_fault(LMSG_SLICE("echo \"a\\"), LMSG_WORDS_UNCLOSED_QUOTE, "column 6");
    expect_fault(LMSG_SLICE("echo \"a\\q\""), LMSG_WORDS_BAD_ESCAPE, "escape at column 8");
    expect_fault(LMSG_SLICE("echo \"\\x4\""), LMSG_WORDS_BAD_ESCAPE, "column 7");
    expect_fault(LMSG_SLICE("echo \"\\x00\""), LMSG_WORDS_ZERO_BYTE, "zero byte at column 7");
    expect_fault(LMSG_SLICE("echo a\0b"), LMSG_WORDS_ZERO_BYTE, "column 7");

    lmsg_buffer many = {};
    for (int i = 0; i <= LMSG_WORD_LIMIT; i++) {
        lmsg_buffer_append_text(&many, "a ");
    }
    expect_fault(lmsg_buffer_slice(&many), LMSG_WORDS_TOO_MANY, "at most 65536 words");
    lmsg_buffer_free(&many);
}

static void reads_a_line_cut_at_every_byte(void **) {
    const char line[] = "send Note text=\"a \\\"b\\\" \\x41;\" n=1";
    lmsg_words words = {};
    for (size_t length = 1; length < sizeof line; length++) {
        char *exact = memcpy(malloc(length), line, length);
        size_t position = 0;
        const lmsg_words_status status =
            lmsg_words_read(&words, (lmsg_slice){exact, length}, &position);
        assert_int_equal(words.items[0].text.length, length < 4 ? length : 4);
        if (status == LMSG_WORDS_UNCLOSED_QUOTE) {
            assert_int_equal(words.count, 3);
            assert_int_equal(words.items[2].end, length);
        }
        free(exact);
    }
    assert_slice_equal(lmsg_word_value(&words.items[2]), "a \"b\" A;");
    lmsg_words_free(&words);
}

static void joined_arguments_read_back_the_same(void **) {
    const char alphabet[] = "ab= ;#\"\\\n\t\x01\xC3\xA9\xFF";
    uint64_t seed = 1;
    lmsg_buffer packed = {};
    lmsg_buffer line = {};
    lmsg_words given = {};
    lmsg_words read = {};
    for (int round = 0; round < 20000; round++) {
        lmsg_buffer_clear(&packed);
        lmsg_buffer_clear(&line);
        const size_t count = 1 + random_below(&seed, 4);
        for (size_t i = 0; i < count; i++) {
            for (uint32_t length = random_below(&seed, 6); length > 0; length--) {
                lmsg_buffer_append_char(&packed,
                                        alphabet[random_below(&seed, sizeof alphabet - 1)]);
            }
            lmsg_buffer_append_char(&packed, '\0');
        }
        assert_int_equal(lmsg_words_unpack(&given, lmsg_buffer_slice(&packed)), LMSG_WORDS_OK);
        assert_int_equal(given.count, count);
        lmsg_words_join(&line, given.items, given.count);
        size_t position = 0;
        assert_int_equal(lmsg_words_read(&read, lmsg_buffer_slice(&line), &position),
                         LMSG_WORDS_OK);
        assert_int_equal(position, line.length);
        assert_int_equal(read.count, count);
        for (size_t i = 0; i < count; i++) {
            assert_string_equal(read.items[i].text.data, given.items[i].text.data);
            assert_int_equal(read.items[i].name_length, given.items[i].name_length);
        }
    }
    lmsg_buffer_free(&packed);
    lmsg_buffer_free(&line);
    lmsg_words_free(&given);
    lmsg_words_free(&read);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(splits_as_documented),
        cmocka_unit_test(names_each_fault_and_its_column),
        cmocka_unit_test(reads_a_line_cut_at_every_byte),
        cmocka_unit_test(joined_arguments_read_back_the_same),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
