/* Escaping and UTF-8. */
#include "text/escape.h"

#include "text/scan.h"

/* Bytes with an escape of their own, and the letters that stand for them. */
static const char NAMED_BYTES[] = {'\\', '\t', '\n', '\r', '"'};
static const char NAMED_LETTERS[] = {'\\', 't', 'n', 'r', '"'};
static const char HEX_DIGITS[] = "0123456789abcdef";

enum {
    FIRST_PAST_CONTROLS = 0xA0,
    LAST_CHARACTER = 0x10FFFF,
};

/* The length of the longest prefix that is plain. Unless `to` is null, that prefix is copied there,
 * and perhaps more of the text. */
static LMSG_ALWAYS_INLINE size_t scan_plain(lmsg_slice text, char also, char *to) {
    size_t length = 0;
    if (text.length < LMSG_SCAN_BLOCK) {
        for (; length < text.length && lmsg_scan_is_plain(text.data[length], also); length++) {
            if (to) {
                to[length] = text.data[length];
            }
        }
        return length;
    }
    for (const size_t last = text.length - LMSG_SCAN_BLOCK;; length += LMSG_SCAN_BLOCK) {
        length = LMSG_MIN(length, last);
        if (to) {
            memcpy(to + length, text.data + length, LMSG_SCAN_BLOCK);
        }
        const size_t plain = lmsg_scan_block(text.data + length, also);
        if (plain < LMSG_SCAN_BLOCK || length == last) {
            return length + plain;
        }
    }
}

size_t lmsg_plain_length(lmsg_slice text) {
    return scan_plain(text, '\\', NULL);
}

size_t lmsg_unquoted_length(lmsg_slice text) {
    return scan_plain(text, '"', NULL);
}

static bool is_character(uint32_t character) {
    return character <= LAST_CHARACTER && (character < 0xD800 || character > 0xDFFF);
}

static bool is_continuation(char byte) {
    return ((uint8_t)byte & 0xC0) == 0x80;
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
        if (!is_continuation(text.data[i])) {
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

lmsg_slice lmsg_utf8_first(lmsg_slice text, size_t limit) {
    for (size_t back = 1; limit < text.length && back < LMSG_UTF8_LIMIT && back <= limit; back++) {
        uint32_t character;
        if (lmsg_utf8_decode(lmsg_slice_after(text, limit - back), &character) > back) {
            return lmsg_slice_first(text, limit - back);
        }
    }
    return lmsg_slice_first(text, limit);
}

static char *escape_byte(char *to, char byte) {
    const char *named = memchr(NAMED_BYTES, byte, sizeof NAMED_BYTES);
    *to++ = '\\';
    if (named) {
        *to++ = NAMED_LETTERS[named - NAMED_BYTES];
        return to;
    }
    *to++ = 'x';
    *to++ = HEX_DIGITS[(uint8_t)byte >> 4];
    *to++ = HEX_DIGITS[(uint8_t)byte & 0xF];
    return to;
}

/* Takes characters that are not plain off the front, and writes them or their bytes' escapes. */
static LMSG_NOINLINE char *write_others(char *to, lmsg_slice *text, char also) {
    do {
        uint32_t character;
        size_t length = lmsg_utf8_decode(*text, &character);
        if (length == 0 || character < FIRST_PAST_CONTROLS) {
            to = escape_byte(to, text->data[0]);
            length = 1;
        } else {
            for (size_t i = 0; i < length; i++) {
                *to++ = text->data[i];
            }
        }
        *text = lmsg_slice_after(*text, length);
    } while (text->length > 0 && !lmsg_scan_is_plain(text->data[0], also));
    return to;
}

static LMSG_ALWAYS_INLINE char *escape_to(char *to, lmsg_slice text, char also) {
    for (;;) {
        const size_t plain = scan_plain(text, also, to);
        if (LMSG_LIKELY(plain == text.length)) {
            return to + plain;
        }
        lmsg_slice rest = lmsg_slice_after(text, plain);
        to = write_others(to + plain, &rest, also);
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
    const char *named = memchr(NAMED_LETTERS, text.data[1], sizeof NAMED_LETTERS);
    if (named) {
        *byte = NAMED_BYTES[named - NAMED_LETTERS];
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
    while (text.length > 0) {
        const char *backslash = memchr(text.data, '\\', text.length);
        const size_t plain = backslash ? (size_t)(backslash - text.data) : text.length;
        lmsg_buffer_append(out, text.data, plain);
        text = lmsg_slice_after(text, plain);
        if (backslash) {
            char byte = '\\';
            const size_t length = lmsg_unescape_one(text, &byte);
            lmsg_buffer_append_char(out, byte);
            text = lmsg_slice_after(text, LMSG_MAX(length, 1));
        }
    }
}
