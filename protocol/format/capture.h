/* What a log call copies. Its arguments arrive as 64-bit words: an integer's value, a double's
 * bits, a pointer, or the address of a long double. The format says which of them point to bytes
 * that must be copied too.
 *
 * The payload is the words, then those bytes in order, wide strings as UTF-8. The word of such an
 * argument holds the bytes copied in its low half, and the bytes left out in its high half. A call
 * with too few arguments has only its words, since none can be trusted to be a pointer. */
#ifndef LMSG_FORMAT_CAPTURE_H
#define LMSG_FORMAT_CAPTURE_H

#include "base/bounds.h"
#include "format/conversion.h"
#include "format/operand.h"
#include "text/escape.h"

enum {
    LMSG_ARGUMENT_LIMIT = 16
};

typedef struct lmsg_capture {
    uint8_t word_count; /* words at the start of the payload */
    uint8_t blob_count; /* arguments whose bytes follow them; if 0, the words are all the payload */
    struct lmsg_capture_blob {
        uint8_t word;
        lmsg_operand operand;
        bool has_star; /* the word before holds the precision */
        int32_t precision;
    } blobs[LMSG_ARGUMENT_LIMIT];
} lmsg_capture;

/* What measuring found out, for the copy. */
typedef struct lmsg_capture_sizes {
    uint32_t payload; /* bytes: at most LMSG_MESSAGE_LIMIT and a few hundred */
    uint32_t cut;     /* bytes left out */
    size_t blob_count;
    uint64_t blobs[LMSG_ARGUMENT_LIMIT]; /* the words that stand for them */
} lmsg_capture_sizes;

/* Plans the copy for a site that passes `argument_count` words. Never reads more than those. */
void lmsg_capture_plan(lmsg_capture *capture, lmsg_slice format, uint32_t argument_count);

static inline const void *lmsg_capture_pointer(uint64_t word) {
    return (const void *)(uintptr_t)word;
}

static inline size_t lmsg_capture_length(const struct lmsg_capture_blob *blob,
                                         const uint64_t *words) {
    const int32_t precision = blob->has_star ? (int32_t)words[blob->word - 1] : blob->precision;
    const void *string = lmsg_capture_pointer(words[blob->word]);
    return LMSG_LIKELY(blob->operand == LMSG_OPERAND_STRING)
               ? lmsg_string_text(string, precision).length
               : lmsg_wide_string_length(string, precision);
}

static LMSG_ALWAYS_INLINE void lmsg_capture_measure(const lmsg_capture *capture,
                                                    const uint64_t *words,
                                                    lmsg_capture_sizes *sizes) {
    /* A little past the limit, for the formatter to cut between characters. */
    size_t budget = LMSG_MESSAGE_LIMIT + LMSG_UTF8_LIMIT;
    size_t payload = capture->word_count * sizeof *words;
    uint64_t all_cut = 0;
    sizes->blob_count = capture->blob_count;
    for (size_t i = 0; i < sizes->blob_count; i++) {
        size_t kept = sizeof(long double);
        uint64_t cut = 0;
        if (LMSG_LIKELY(capture->blobs[i].operand != LMSG_OPERAND_LONG_DOUBLE)) {
            const size_t length = lmsg_capture_length(&capture->blobs[i], words);
            kept = LMSG_MIN(length, budget);
            cut = LMSG_MIN(length - kept, UINT32_MAX);
            budget -= kept;
        }
        sizes->blobs[i] = kept | cut << 32;
        payload += kept;
        all_cut += cut;
    }
    sizes->payload = (uint32_t)payload;
    sizes->cut = (uint32_t)LMSG_MIN(all_cut, UINT32_MAX);
}

/* All of the copy if there is no blob. The payload must be aligned for words. Returns its end. */
static LMSG_ALWAYS_INLINE char *lmsg_capture_copy_words(const uint64_t *words, size_t count,
                                                        void *payload) {
    /* Volatile keeps this a loop: for a few words a call of memcpy costs more. */
    volatile uint64_t *to = payload;
    for (size_t i = 0; i < count; i++) {
        to[i] = words[i];
    }
    return (char *)payload + count * sizeof *words;
}

/* Writes exactly sizes->payload bytes. */
static LMSG_ALWAYS_INLINE void lmsg_capture_copy(const lmsg_capture *capture, const uint64_t *words,
                                                 const lmsg_capture_sizes *sizes, void *payload) {
    char *to = lmsg_capture_copy_words(words, capture->word_count, payload);
    for (size_t i = 0; i < sizes->blob_count; i++) {
        const struct lmsg_capture_blob *blob = &capture->blobs[i];
        const void *bytes = lmsg_capture_pointer(words[blob->word]);
        const uint32_t length = (uint32_t)sizes->blobs[i];
        memcpy((char *)payload + blob->word * sizeof *words, &sizes->blobs[i], sizeof *words);
        if (LMSG_LIKELY(bytes && blob->operand != LMSG_OPERAND_WIDE_STRING)) {
            memcpy(to, bytes, length);
        } else if (blob->operand == LMSG_OPERAND_LONG_DOUBLE) {
            memset(to, 0, length); /* a double was passed, and was 0 */
        } else {
            lmsg_wide_string_copy(bytes, length, to);
        }
        to += length;
    }
}

#endif
