/* One record as a line of aligned text, or of JSON. */
#ifndef MSGCON_PRINT_STYLES_H
#define MSGCON_PRINT_STYLES_H

#include "print/clock.h"
#include "wire/record.h"

/* A zeroed one is ready, with no colour. */
typedef struct text_style {
    bool colour;
    size_t channel_width; /* of the widest so far */
    local_clock clock;
} text_style;

void text_style_append(text_style *style, lmsg_buffer *out, const lmsg_record *record);

void json_style_append(lmsg_buffer *scratch, lmsg_buffer *out, const lmsg_record *record);

#endif
