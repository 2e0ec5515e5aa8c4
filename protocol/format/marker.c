/* The markers' wording. */
#include "format/marker.h"

#include <inttypes.h>

void lmsg_mark_cut(lmsg_buffer *out, uint64_t lost) {
    if (lost > 0) {
        lmsg_buffer_printf(out, " [cut: %" PRIu64 " more byte%s]", lost, lost == 1 ? "" : "s");
    }
}

void lmsg_mark_conversion(lmsg_buffer *out, const char *trouble, lmsg_slice conversion) {
    lmsg_buffer_printf(out, "[%s %.*s]", trouble, LMSG_SLICE_ARGUMENTS(conversion));
}
