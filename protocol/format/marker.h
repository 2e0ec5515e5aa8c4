/* What a record says in place of text that it cannot show. */
#ifndef LMSG_FORMAT_MARKER_H
#define LMSG_FORMAT_MARKER_H

#include "base/buffer.h"

/* Appends the marker of a text that lacks `lost` bytes, if it lacks any. */
void lmsg_mark_cut(lmsg_buffer *out, uint64_t lost);

/* Appends a marker such as "[unsupported %n]". */
void lmsg_mark_conversion(lmsg_buffer *out, const char *trouble, lmsg_slice conversion);

#endif
