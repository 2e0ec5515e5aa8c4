/* Reading and writing UTF-8. */
#include "text/utf8.h"

enum {
    LAST_CHARACTER = 0x10FFFF
};

static bool is_character(uint32_t character) {
    return character <= LAST_CHARACTER && (character < 0xD800 || character > 0xDFFF);
}

size_t lmsg_utf8_decode(lmsg_slice text, uint32_t *character) {
    static const uint32_t SMALLEST[] = {0, 0, 0x80, 0x800, 0x10000};
    if (text.length == 0) {
        return 0;
    }
    const uint8_t lead = (uint8_t)text.data[0];
    if (lead < 0x80) {
        *character = lead;
        return 1;
    }
    const size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
    if (lead < 0xC0 || lead > 0xF4 || length > text.length) {
        return 0;
    }
    uint32_t decoded = lead & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if (!lmsg_utf8_is_continuation(text.data[i])) {
            return 0;
        }
        decoded = decoded << 6 | ((uint8_t)text.data[i] & 0x3FU);
    }
    if (decoded < SMALLEST[length] || !is_character(decoded)) {
        return 0;
    }
    *character = decoded;
    return length;
}

char *lmsg_utf8_encode(char *to, uint32_t character) {
    static const uint8_t LEADS[] = {0, 0xC0, 0xE0, 0xF0};
    character = is_character(character) ? character : LMSG_REPLACEMENT;
    int following = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    *to++ = (char)(LEADS[following] | character >> 6 * following);
    while (following-- > 0) {
        *to++ = (char)(0x80 | (character >> 6 * following & 0x3F));
    }
    return to;
}

lmsg_slice lmsg_utf8_first(lmsg_slice text, size_t limit) {
    for (size_t back = 1; limit < text.length && back < LMSG_UTF8_LIMIT && back <= limit; back++) {
        uint32_t character;
        if (lmsg_utf8_decode(lmsg_slice_after(text, limit - back), &character) > back) {
            return lmsg_slice_first(text, limit - back);
        }
    }
    return lmsg_slice_first(text, limit);
}
