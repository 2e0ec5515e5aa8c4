/* Values: text that a type accepts gives a value whose own text reads back bit for bit. */
#include "fuzz.h"

#include "format/value.h"
#include "text/words.h"

static const lmsg_value_member MEMBERS[] = {{"fall", 0}, {"lava", 1}, {"void", -7}};

static const lmsg_value_type TYPES[] = {
    {LMSG_VALUE_BOOL, 1, 1, 0, nullptr},     {LMSG_VALUE_BOOL, 1, 2, 0, nullptr},
    {LMSG_VALUE_SIGNED, 1, 1, 0, nullptr},   {LMSG_VALUE_SIGNED, 2, 2, 0, nullptr},
    {LMSG_VALUE_SIGNED, 4, 1, 3, MEMBERS},   {LMSG_VALUE_SIGNED, 8, 1, 0, nullptr},
    {LMSG_VALUE_UNSIGNED, 1, 4, 0, nullptr}, {LMSG_VALUE_UNSIGNED, 2, 2, 2, MEMBERS},
    {LMSG_VALUE_UNSIGNED, 4, 1, 0, nullptr}, {LMSG_VALUE_UNSIGNED, 8, 1, 0, nullptr},
    {LMSG_VALUE_REAL, 4, 1, 0, nullptr},     {LMSG_VALUE_REAL, 4, 3, 0, nullptr},
    {LMSG_VALUE_REAL, 8, 1, 0, nullptr},     {LMSG_VALUE_CHARS, 24, 1, 0, nullptr},
};

enum {
    VALUE_ROOM = 32
};

static void check_round_trip(const lmsg_value_type *type, const char *value) {
    char again[VALUE_ROOM] = {};
    lmsg_buffer text = {};
    lmsg_words words = {};
    size_t position = 0;
    lmsg_value_write(&text, type, value);
    REQUIRE(lmsg_words_read(&words, lmsg_buffer_slice(&text), &position) == LMSG_WORDS_OK);
    REQUIRE(words.count == 1);
    REQUIRE(lmsg_value_parse(type, words.items[0].text, again, nullptr));
    REQUIRE(memcmp(again, value, lmsg_value_size(type)) == 0);
    lmsg_words_free(&words);
    lmsg_buffer_free(&text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    lmsg_buffer error = {};
    for (size_t i = 0; i < LMSG_COUNT_OF(TYPES); i++) {
        const lmsg_value_type *type = &TYPES[i];
        char value[VALUE_ROOM] = {};
        lmsg_buffer_clear(&error);
        if (lmsg_value_parse(type, input_of(data, size), value, &error)) {
            check_round_trip(type, value);
        } else {
            REQUIRE(error.length > 0);
        }
        /* Any bits at all are a number. */
        if (size == lmsg_value_size(type) && type->kind != LMSG_VALUE_BOOL &&
            !lmsg_value_is_text(type)) {
            check_round_trip(type, (const char *)data);
        }
    }
    lmsg_buffer_free(&error);
    return 0;
}
