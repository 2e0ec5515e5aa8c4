/* PCRE2 decides what matches, so it is asked: it seeks the letter among all that have a case. */
#include "filter/cases.h"

#include "base/buffer.h"
#include "filter/pattern.h"
#include "text/utf8.h"

enum {
    PAST_TWO_BYTES = 0x800,
    PAST_THEIR_FORMS = 0xAC00,
};

/* Hebrew to Burmese, then Chinese and Japanese, then Korean. */
bool cases_are_none(uint32_t character) {
    return (character >= 0x0590 && character <= 0x109F) ||
           (character >= 0x2E80 && character <= 0xA63F) ||
           (character >= 0xAC00 && character <= 0xD7A3);
}

static lmsg_slice list_alphabet(lmsg_buffer *out) {
    char *to = lmsg_buffer_reserve(out, (size_t)LMSG_UTF8_LIMIT * PAST_THEIR_FORMS);
    if (to) {
        for (uint32_t character = 'A'; character < PAST_THEIR_FORMS; character++) {
            to = cases_are_none(character) ? to : lmsg_utf8_encode(to, character);
        }
        lmsg_buffer_end_at(out, to);
    }
    return lmsg_buffer_slice(out);
}

cases cases_of(uint32_t character) {
    if (character < 0x80 || character >= PAST_TWO_BYTES) {
        return (cases){};
    }
    char bytes[LMSG_UTF8_LIMIT];
    const lmsg_slice letter = {bytes, (size_t)(lmsg_utf8_encode(bytes, character) - bytes)};
    pattern_error error;
    pattern *sought = pattern_compile(letter, PATTERN_LITERAL | PATTERN_BLIND, &error);
    lmsg_buffer storage = {};
    const lmsg_slice alphabet = list_alphabet(&storage);
    cases found = {};
    size_t start;
    for (size_t end = 0; sought && pattern_find(sought, alphabet, end) == PATTERN_FOUND;) {
        if (found.count == CASES_LIMIT) {
            found.count = 0;
            break;
        }
        pattern_place(sought, &start, &end);
        lmsg_utf8_decode(lmsg_slice_after(alphabet, start), &found.forms[found.count++]);
    }
    lmsg_buffer_free(&storage);
    pattern_destroy(sought);
    return found;
}
