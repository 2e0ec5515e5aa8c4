/* What a log call copies. Its arguments arrive as 64-bit words: an integer's value, a double's
 * bits, a pointer, or the address of a long double. The format says which of them point to bytes
 * that must be copied too.
 *
 * The payload is the words, then those bytes in order, wide strings as UTF-8. The word of such an
 * argument holds the bytes copied in its low half, and the bytes left out in its high half. A call
 * with too few arguments has only its words, since none can be trusted to be a pointer. */
#ifndef LMSG_FORMAT_CAPTURE_H
#define LMSG_FORMAT_CAPTURE_H

#include "base/slice.h"

enum {
    LMSG_ARGUMENT_LIMIT = 16
};

typedef struct lmsg_capture {
    uint8_t word_count; /* words at the start of the payload */
    uint8_t blob_count; /* arguments whose bytes follow them; if 0, the words are all the payload */
    struct lmsg_capture_blob {
        uint8_t word;
        uint8_t operand; /* lmsg_operand */
        bool has_star;   /* the word before holds the precision */
        int32_t precision;
    } blobs[LMSG_ARGUMENT_LIMIT];
} lmsg_capture;

/* What measuring found out, for the copy. */
typedef struct lmsg_capture_sizes {
    uint32_t payload;                    /* bytes: at most LMSG_MESSAGE_LIMIT and a few hundred */
    uint32_t cut;                        /* bytes left out */
    uint64_t blobs[LMSG_ARGUMENT_LIMIT]; /* the words that stand for them */
} lmsg_capture_sizes;

/* Plans the copy for a site that passes `argument_count` words. Never reads more than those. */
void lmsg_capture_plan(lmsg_capture *capture, lmsg_slice format, uint32_t argument_count);

void lmsg_capture_measure(const lmsg_capture *capture, const uint64_t *words,
                          lmsg_capture_sizes *sizes);

/* Writes exactly sizes->payload bytes. */
void lmsg_capture_copy(const lmsg_capture *capture, const uint64_t *words,
                       const lmsg_capture_sizes *sizes, void *payload);

#endif
