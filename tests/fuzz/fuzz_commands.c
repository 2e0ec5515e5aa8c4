/* Command lines: whatever is split into words can be joined into a line that gives the same. */
#include "fuzz.h"

#include "text/words.h"

static void check_joining(const lmsg_words *words) {
    lmsg_buffer line = {};
    lmsg_words again = {};
    size_t position = 0;
    lmsg_words_join(&line, words->items, words->count);
    REQUIRE(lmsg_words_read(&again, lmsg_buffer_slice(&line), &position) == LMSG_WORDS_OK);
    REQUIRE(position == line.length);
    REQUIRE(again.count == words->count);
    for (size_t i = 0; i < words->count; i++) {
        REQUIRE(lmsg_slice_equals(again.items[i].text, words->items[i].text));
        REQUIRE(again.items[i].name_length == words->items[i].name_length);
        REQUIRE(strlen(words->items[i].text.data) == words->items[i].text.length);
    }
    lmsg_words_free(&again);
    lmsg_buffer_free(&line);
}

static void check_as_line(lmsg_slice line, lmsg_words *words) {
    for (size_t position = 0; position < line.length;) {
        const size_t before = position;
        const lmsg_words_status status = lmsg_words_read(words, line, &position);
        REQUIRE(position <= line.length);
        if (status != LMSG_WORDS_OK) {
            lmsg_buffer cause = {};
            lmsg_words_explain(status, position, &cause);
            REQUIRE(cause.length > 0);
            lmsg_buffer_free(&cause);
            return;
        }
        REQUIRE(position > before);
        check_joining(words);
    }
}

static void check_as_arguments(lmsg_slice text, lmsg_words *words) {
    lmsg_buffer packed = {};
    lmsg_buffer_append_slice(&packed, text);
    lmsg_buffer_append_char(&packed, '\0');
    if (lmsg_words_unpack(words, lmsg_buffer_slice(&packed)) == LMSG_WORDS_OK) {
        check_joining(words);
    }
    lmsg_buffer_free(&packed);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    lmsg_words words = {};
    check_as_line(input_of(data, size), &words);
    check_as_arguments(input_of(data, size), &words);
    lmsg_words_free(&words);
    return 0;
}
