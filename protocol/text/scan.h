/* The inline part of the scans for plain text, which here also excludes one more byte of the
 * caller's choice. It looks at a block of bytes at once. */
#ifndef LMSG_TEXT_SCAN_H
#define LMSG_TEXT_SCAN_H

#include "base/buffer.h"

enum {
    LMSG_SCAN_BLOCK = 16
};

static inline bool lmsg_scan_is_plain(char byte, char also) {
    return byte >= ' ' && byte <= '~' && byte != '\\' && byte != also;
}

/* lmsg_scan_block reads LMSG_SCAN_BLOCK bytes, and returns how many at the front are plain ASCII.
 */
#ifdef __SSE2__
#include <emmintrin.h>

static inline size_t lmsg_scan_block(const char *bytes, char also) {
    const __m128i block = _mm_loadu_si128((const __m128i *)(const void *)bytes);
    /* The comparison is signed, so bytes past ASCII count as less than a blank. */
    const __m128i unprintable = _mm_or_si128(_mm_cmplt_epi8(block, _mm_set1_epi8(' ')),
                                             _mm_cmpeq_epi8(block, _mm_set1_epi8(0x7F)));
    const __m128i special = _mm_or_si128(_mm_cmpeq_epi8(block, _mm_set1_epi8('\\')),
                                         _mm_cmpeq_epi8(block, _mm_set1_epi8(also)));
    const unsigned found = (unsigned)_mm_movemask_epi8(_mm_or_si128(unprintable, special));
    return (size_t)__builtin_ctz(found | 1U << LMSG_SCAN_BLOCK);
}
#else
static inline size_t lmsg_scan_block(const char *bytes, char also) {
    unsigned char found = 0;
    for (size_t i = 0; i < LMSG_SCAN_BLOCK; i++) { /* with no early exit, compilers vectorise it */
        found |= !lmsg_scan_is_plain(bytes[i], also);
    }
    size_t length = found ? 0 : LMSG_SCAN_BLOCK;
    while (found && lmsg_scan_is_plain(bytes[length], also)) {
        length++;
    }
    return length;
}
#endif

/* Whether all of 4 to LMSG_SCAN_BLOCK bytes are plain ASCII. Four pieces that may overlap cover any
 * such length, with no branch on it. Unless `to` is null, the bytes are copied there. */
static LMSG_ALWAYS_INLINE bool lmsg_scan_few(lmsg_slice text, char also, char *to) {
    char block[LMSG_SCAN_BLOCK];
#pragma GCC unroll 4
    for (size_t i = 0; i < LMSG_SCAN_BLOCK; i += 4) {
        const size_t from = LMSG_MIN(i, text.length - 4);
        memcpy(block + i, text.data + from, 4);
        if (to) {
            memcpy(to + from, block + i, 4);
        }
    }
    return lmsg_scan_block(block, also) == LMSG_SCAN_BLOCK;
}

/* The length of the longest prefix that is plain ASCII. Unless `to` is null, that prefix is copied
 * there, and perhaps more of the text. */
static LMSG_ALWAYS_INLINE size_t lmsg_scan_ascii(lmsg_slice text, char also, char *to) {
    size_t length = 0;
    if (text.length < LMSG_SCAN_BLOCK) {
        if (text.length >= 4 && LMSG_LIKELY(lmsg_scan_few(text, also, to))) {
            return text.length;
        }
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

/* Goes on from a plain prefix of `length` bytes, after which comes one that is not ASCII. */
size_t lmsg_scan_past_ascii(lmsg_slice text, size_t length, char also);

/* As lmsg_scan_ascii, for all plain text. */
static LMSG_ALWAYS_INLINE size_t lmsg_scan(lmsg_slice text, char also, char *to) {
    const size_t ascii = lmsg_scan_ascii(text, also, to);
    if (LMSG_LIKELY(ascii == text.length || (uint8_t)text.data[ascii] < 0x80)) {
        return ascii;
    }
    const size_t length = lmsg_scan_past_ascii(text, ascii, also);
    if (to) {
        memcpy(to, text.data, length);
    }
    return length;
}

/* Appends the longest prefix that is plain, and returns the rest: none if memory has run out. */
static LMSG_ALWAYS_INLINE lmsg_slice lmsg_scan_onto(lmsg_buffer *out, lmsg_slice text, char also) {
    char *to = lmsg_buffer_reserve(out, text.length);
    if (!to) {
        return (lmsg_slice){};
    }
    const size_t length = lmsg_scan(text, also, to);
    out->length += length;
    return (lmsg_slice){text.data + length, text.length - length};
}

#endif
