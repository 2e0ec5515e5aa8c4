/* Scans for plain text. ASCII is in text/scan.h; the rest is here. */
#include "text/plain.h"

#include "text/scan.h"
#include "text/utf8.h"

enum {
    LOOK_BACK = 2
};

/* Whether the two bytes before this place leave a character of up to three unfinished. */
static LMSG_ALWAYS_INLINE bool must_continue(const uint8_t *at) {
    return (at[-1] >= 0xC0) | (at[-2] >= 0xE0);
}

/* False if a byte surely goes on with plain text. It doubts all characters of four bytes, and the
 * neighbours of those that steer text. It has no branch, so that compilers do a block at once. */
static LMSG_ALWAYS_INLINE bool is_in_doubt(const uint8_t *at, uint8_t also) {
    const uint8_t byte = at[0];
    const uint8_t last = at[-1];
    const bool is_low = byte < 0xA0;
    return (must_continue(at) != ((byte & 0xC0) == 0x80)) | (byte < ' ') | (byte == 0x7F) |
           (byte == '\\') | (byte == also) | (byte >= 0xF0) | ((byte & 0xFE) == 0xC0) |
           (((last == 0xC2) | (last == 0xE0)) & is_low) | ((last == 0xED) & !is_low) |
           ((last == 0xE2) & (byte <= 0x81)) | ((last == 0xD8) & (byte == 0x9C));
}

/* Goes on from a plain prefix, to the first character that is in doubt or unfinished. */
static size_t skip_sure(lmsg_slice text, size_t length, char also) {
    if (length < LOOK_BACK || text.length < LOOK_BACK + LMSG_SCAN_BLOCK) {
        return length;
    }
    const uint8_t *bytes = (const uint8_t *)text.data;
    size_t sure = length;
    while (sure < text.length) {
        const size_t start = LMSG_MIN(sure, text.length - LMSG_SCAN_BLOCK);
        char verdicts[LMSG_SCAN_BLOCK]; /* a blank, which is plain, for each byte that is sure */
        for (size_t i = 0; i < LMSG_SCAN_BLOCK; i++) {
            verdicts[i] = is_in_doubt(bytes + start + i, (uint8_t)also) ? '\0' : ' ';
        }
        const size_t skipped = lmsg_scan_block(verdicts, '\\');
        if (skipped < LMSG_SCAN_BLOCK) {
            sure = LMSG_MAX(sure, start + skipped);
            break;
        }
        sure = start + LMSG_SCAN_BLOCK; /* a constant, so the next block need not wait for this */
    }
    return must_continue(bytes + sure) ? sure - 1 - (bytes[sure - 1] < 0xC0) : sure;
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
    for (size_t more = 1; more > 0; length += more) {
        length = skip_sure(text, length, also);
        more = plain_character(lmsg_slice_after(text, length), also);
    }
    return length;
}

size_t lmsg_plain_length(lmsg_slice text) {
    return lmsg_scan(text, '\\', nullptr);
}

size_t lmsg_unquoted_length(lmsg_slice text) {
    return lmsg_scan(text, '"', nullptr);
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
