/* Copies a log call's arguments. */
#include "format/capture.h"

#include "base/bounds.h"
#include "format/conversion.h"
#include "format/operand.h"
#include "text/escape.h"

void lmsg_capture_plan(lmsg_capture *capture, lmsg_slice format, uint32_t argument_count) {
    const uint32_t available = LMSG_MIN(argument_count, LMSG_ARGUMENT_LIMIT);
    uint32_t word_count = 0;
    memset(capture, 0, sizeof *capture);
    while (format.length > 0) {
        lmsg_conversion conversion;
        lmsg_conversion_next(&format, &conversion);
        word_count += lmsg_conversion_arguments(&conversion);
        if (word_count > available) {
            word_count = available;
            capture->blob_count = 0;
            break;
        }
        if (lmsg_conversion_has_bytes(&conversion)) {
            capture->blobs[capture->blob_count++] = (struct lmsg_capture_blob){
                .word = (uint8_t)(word_count - 1),
                .operand = conversion.operand,
                .has_star = conversion.flags & LMSG_FLAG_PRECISION_STAR,
                .precision = conversion.precision,
            };
        }
    }
    capture->word_count = (uint8_t)word_count;
}

static const void *pointer_in(uint64_t word) {
    return (const void *)(uintptr_t)word;
}

static size_t string_length(const struct lmsg_capture_blob *blob, const uint64_t *words) {
    const int32_t precision = blob->has_star ? (int32_t)words[blob->word - 1] : blob->precision;
    const void *string = pointer_in(words[blob->word]);
    return LMSG_LIKELY(blob->operand == LMSG_OPERAND_STRING)
               ? lmsg_string_text(string, precision).length
               : lmsg_wide_string_length(string, precision);
}

void lmsg_capture_measure(const lmsg_capture *capture, const uint64_t *words,
                          lmsg_capture_sizes *sizes) {
    /* A little past the limit, for the formatter to cut between characters. */
    size_t budget = LMSG_MESSAGE_LIMIT + LMSG_UTF8_LIMIT;
    size_t payload = capture->word_count * sizeof *words;
    uint64_t all_cut = 0;
    for (size_t i = 0; i < capture->blob_count; i++) {
        size_t kept = sizeof(long double);
        uint64_t cut = 0;
        if (LMSG_LIKELY(capture->blobs[i].operand != LMSG_OPERAND_LONG_DOUBLE)) {
            const size_t length = string_length(&capture->blobs[i], words);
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

void lmsg_capture_copy(const lmsg_capture *capture, const uint64_t *words,
                       const lmsg_capture_sizes *sizes, void *payload) {
    char *to = payload;
    memcpy(to, words, capture->word_count * sizeof *words);
    to += capture->word_count * sizeof *words;
    for (size_t i = 0; i < capture->blob_count; i++) {
        const struct lmsg_capture_blob *blob = &capture->blobs[i];
        const void *bytes = pointer_in(words[blob->word]);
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
