/* Plans the copy of a log call's arguments. */
#include "format/capture.h"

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
