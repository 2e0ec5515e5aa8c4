/* Scans for plain text. ASCII is in text/scan.h; the rest is here. */
#include "text/plain.h"

#include "text/scan.h"
#include "text/utf8.h"

enum {
    LOOK_BACK = 2
};

/* False if a byte surely goes on with plain text, given the two before it. It doubts all characters
 * of four bytes, and the neighbours of those that steer text. It has no branch, so that compilers
 * do a block of bytes at once. */
static LMSG_ALWAYS_INLINE bool is_in_doubt(const uint8_t *at, uint8_t also) {
    const uint8_t byte = at[0];
    const uint8_t last = at[-1];
    const bool must_continue = (last >= 0xC0) | (at[-2] >= 0xE0);
    const bool is_low = byte < 0xA0;
    return (must_continue != ((byte & 0xC0) == 0x80)) | (byte < ' ') | (byte == 0x7F) |
           (byte == '\\') | (byte == also) | (byte >= 0xF0) | ((byte & 0xFE) == 0xC0) |
           (((last == 0xC2) | (last == 0xE0)) & is_low) | ((last == 0xED) & !is_low) |
           ((last == 0xE2) & (byte <= 0x81)) | ((last == 0xD8) & (byte == 0x9C));
}

/* The first byte in doubt from `from` on, or the text's end. A character starts at `from`. */
static size_t find_doubt(lmsg_slice text, size_t from, char also) {
    if (text.length < LOOK_BACK + LMSG_SCAN_BLOCK) {
        return from;
    }
    while (from < text.length) {
        const size_t start = LMSG_MIN(from, text.length - LMSG_SCAN_BLOCK);
        uint8_t doubts[LMSG_SCAN_BLOCK];
        for (size_t i = 0; i < LMSG_SCAN_BLOCK; i++) {
            doubts[i] = is_in_doubt((const uint8_t *)text.data + start + i, (uint8_t)also);
        }
        uint64_t halves[2];
        memcpy(halves, doubts, sizeof halves);
        for (size_t i = from - start; (halves[0] | halves[1]) && i < LMSG_SCAN_BLOCK; i++) {
            if (doubts[i]) {
                return start + i;
            }
        }
        from = start + LMSG_SCAN_BLOCK;
    }
    return from;
}

/* The first character's length if it is plain, or else 0. */
static size_t plain_character(lmsg_slice text, char also) {
    if (text.length == 0 || (uint8_t)text.data[0] < 0x80) {
        return text.length > 0 && lmsg_scan_is_plain(text.data[0], also);
    }
    uint32_t character;
    const size_t length = lmsg_utf8_decode(text, &character);
    return length == 0 || lmsg_is_control(character) || lmsg_steers_text(character) ? 0 : length;
}

size_t lmsg_scan_past_ascii(lmsg_slice text, size_t length, char also) {
    for (size_t doubt = length;;) {
        while (length <= doubt) {
            const size_t more = plain_character(lmsg_slice_after(text, length), also);
            if (more == 0) {
                return length;
            }
            length += more;
        }
        doubt = find_doubt(text, length, also);
        /* The character before the doubt may be unfinished, so it gets a closer look too. */
        size_t sure = doubt;
        while (sure > length && lmsg_utf8_is_continuation(text.data[--sure])) {
        }
        length = sure;
    }
}

size_t lmsg_plain_length(lmsg_slice text) {
    return lmsg_scan(text, '\\', NULL);
}

size_t lmsg_unquoted_length(lmsg_slice text) {
    return lmsg_scan(text, '"', NULL);
}

size_t lmsg_utf8_length(lmsg_slice text) {
    lmsg_slice rest = text;
    for (;;) {
        uint32_t character;
        rest = lmsg_slice_after(rest, lmsg_plain_length(rest));
        const size_t length = lmsg_utf8_decode(rest, &character);
        if (length == 0) {
            return text.length - rest.length;
        }
        rest = lmsg_slice_after(rest, length);
    }
}
