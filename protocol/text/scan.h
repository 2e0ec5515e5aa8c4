/* Looks at a block of bytes at once for those that are not plain: printable ASCII other than the
 * backslash and one more byte of the caller's choice. */
#ifndef LMSG_TEXT_SCAN_H
#define LMSG_TEXT_SCAN_H

#include <stdbool.h>
#include <stddef.h>

enum {
    LMSG_SCAN_BLOCK = 16
};

static inline bool lmsg_scan_is_plain(char byte, char also) {
    return byte >= ' ' && byte <= '~' && byte != '\\' && byte != also;
}

/* lmsg_scan_block reads LMSG_SCAN_BLOCK bytes, and returns how many at the front are plain. */
#if defined(__SSE2__) && defined(__GNUC__)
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

#endif
