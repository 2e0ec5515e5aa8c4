/* Escaping. */
#include "text/escape.h"

#include "base/copy.h"
#include "text/scan.h"

/* Bytes with an escape of their own, and the letters that stand for them. */
static const char NAMED_BYTES[] = {'\\', '\t', '\n', '\r', '"'};
static const char NAMED_LETTERS[] = {'\\', 't', 'n', 'r', '"'};
static const char HEX_DIGITS[] = "0123456789abcdef";

/* Its place among five bytes, or their number. A call of memchr would cost more. */
static LMSG_ALWAYS_INLINE size_t place_among(const char named[sizeof NAMED_BYTES], char byte) {
    size_t place = 0;
    while (place < sizeof NAMED_BYTES && named[place] != byte) {
        place++;
    }
    return place;
}

static char *escape_byte(char *to, char byte) {
    const size_t place = place_among(NAMED_BYTES, byte);
    *to++ = '\\';
    if (place < sizeof NAMED_BYTES) {
        *to++ = NAMED_LETTERS[place];
        return to;
    }
    *to++ = 'x';
    *to++ = HEX_DIGITS[(uint8_t)byte >> 4];
    *to++ = HEX_DIGITS[(uint8_t)byte & 0xF];
    return to;
}

/* Takes a character that is not plain off the front, and writes it or its first byte's escape. */
static LMSG_NOINLINE char *write_other(char *to, lmsg_slice *text) {
    uint32_t character;
    const size_t length = (uint8_t)text->data[0] < 0x80 ? 0 : lmsg_utf8_decode(*text, &character);
    const bool stays = length > 0 && !lmsg_is_control(character);
    to = stays ? lmsg_utf8_encode(to, character) : escape_byte(to, text->data[0]);
    *text = lmsg_slice_after(*text, stays ? length : 1);
    return to;
}

static LMSG_ALWAYS_INLINE char *escape_to(char *to, lmsg_slice text, char also) {
    for (;;) {
        const size_t plain = lmsg_scan(text, also, to);
        if (LMSG_LIKELY(plain == text.length)) {
            return to + plain;
        }
        lmsg_slice rest = lmsg_slice_after(text, plain);
        to = write_other(to + plain, &rest);
        text = rest;
    }
}

char *lmsg_escape_to(char *to, lmsg_slice text, bool quoted) {
    return quoted ? escape_to(to, text, '"') : escape_to(to, text, '\\');
}

/* Goes a piece at a time, so that long and clean text does not reserve four times its size. */
static LMSG_ALWAYS_INLINE void append_escaped(lmsg_buffer *out, lmsg_slice text, bool quoted) {
    enum {
        PIECE = 4096
    };
    while (text.length > 0) {
        const lmsg_slice piece = text.length <= PIECE ? text : lmsg_utf8_first(text, PIECE);
        char *to = lmsg_buffer_reserve(out, LMSG_ESCAPE_GROWTH * piece.length);
        if (!to) {
            return;
        }
        out->length += (size_t)(lmsg_escape_to(to, piece, quoted) - to);
        text = lmsg_slice_after(text, piece.length);
    }
}

void lmsg_escape(lmsg_buffer *out, lmsg_slice text) {
    append_escaped(out, text, false);
}

void lmsg_escape_quoted(lmsg_buffer *out, lmsg_slice text) {
    lmsg_buffer_append_char(out, '"');
    append_escaped(out, text, true);
    lmsg_buffer_append_char(out, '"');
}

size_t lmsg_unescape_one(lmsg_slice text, char *byte) {
    if (text.length < 2) {
        return 0;
    }
    const size_t place = place_among(NAMED_LETTERS, text.data[1]);
    if (place < sizeof NAMED_BYTES) {
        *byte = NAMED_BYTES[place];
        return 2;
    }
    if (text.length < 4 || text.data[1] != 'x') {
        return 0;
    }
    const char *high = memchr(HEX_DIGITS, lmsg_lower(text.data[2]), sizeof HEX_DIGITS - 1);
    const char *low = memchr(HEX_DIGITS, lmsg_lower(text.data[3]), sizeof HEX_DIGITS - 1);
    if (!high || !low) {
        return 0;
    }
    *byte = (char)((high - HEX_DIGITS) * 16 + (low - HEX_DIGITS));
    return 4;
}

void lmsg_unescape(lmsg_buffer *out, lmsg_slice text) {
    char *to = text.length > 0 ? lmsg_buffer_reserve(out, text.length) : nullptr;
    if (!to) {
        return;
    }
    for (const char *backslash; (backslash = memchr(text.data, '\\', text.length)) != nullptr;
         to++) {
        to = lmsg_copy_few(to, text.data, (size_t)(backslash - text.data));
        text = lmsg_slice_after(text, (size_t)(backslash - text.data));
        *to = '\\';
        const size_t length = lmsg_unescape_one(text, to);
        text = lmsg_slice_after(text, LMSG_MAX(length, 1));
    }
    lmsg_buffer_end_at(out, lmsg_copy_few(to, text.data, text.length));
}
