/* A record as aligned text: time, level, channel, message. */
#include "print/styles.h"

#include "base/level.h"
#include "print/print.h"
#include "text/utf8.h"

enum {
    NARROWEST_CHANNEL = 12,
    WIDEST_CHANNEL = 24, /* a longer one pushes only its own message aside */
    LEVEL_WIDTH = 9,
    CHANNEL_MARGIN = 2,
};

/* The terminal's own palette, and no white or black, so that any background will do. */
#define PLAIN "\033[0m"
#define FAINT "\033[2m"
#define CHANNEL_COLOUR "\033[36m"

static const struct {
    char label[LEVEL_WIDTH + 1];
    const char *label_colour;
    const char *message_colour;
} LEVELS[LMSG_LEVEL_COUNT] = {
    {"  TRACE  ", FAINT, FAINT},           {"  DEBUG  ", "\033[34m", ""},
    {"  INFO   ", "\033[32m", ""},         {"  WARN   ", "\033[33m", "\033[33m"},
    {"  ERROR  ", "\033[31m", "\033[31m"}, {"  FATAL  ", "\033[1;31m", "\033[1;31m"},
};

static LMSG_ALWAYS_INLINE void paint(const text_style *style, lmsg_buffer *out,
                                     const char *colour) {
    if (style->colour) {
        lmsg_buffer_append_text(out, PLAIN);
        lmsg_buffer_append_text(out, colour);
    }
}

static void append_channel(text_style *style, lmsg_buffer *out, lmsg_slice channel) {
    const size_t start = out->length;
    safe_append_escaped(out, channel);
    size_t width = 0;
    for (size_t i = start; i < out->length; i++) {
        width += !lmsg_utf8_is_continuation(out->data[i]);
    }
    if (width <= WIDEST_CHANNEL) {
        style->channel_width = LMSG_MAX(style->channel_width, width);
    }
    const size_t column = LMSG_MAX(LMSG_MAX(style->channel_width, NARROWEST_CHANNEL), width);
    char *blanks = lmsg_buffer_reserve(out, WIDEST_CHANNEL + CHANNEL_MARGIN);
    if (blanks) {
        memset(blanks, ' ', WIDEST_CHANNEL + CHANNEL_MARGIN);
        out->length += column - width + CHANNEL_MARGIN;
    }
}

void text_style_append(text_style *style, lmsg_buffer *out, const lmsg_record *record) {
    paint(style, out, FAINT);
    char *clock = lmsg_buffer_reserve(out, LOCAL_CLOCK_LENGTH);
    if (clock) {
        local_clock_write(&style->clock, record->time, clock);
        out->length += LOCAL_CLOCK_LENGTH;
    }
    paint(style, out, LEVELS[record->level].label_colour);
    lmsg_buffer_append(out, LEVELS[record->level].label, LEVEL_WIDTH);
    paint(style, out, CHANNEL_COLOUR);
    append_channel(style, out, record->channel);
    paint(style, out, LEVELS[record->level].message_colour);
    if (lmsg_record_is_log(record)) {
        safe_append_escaped(out, record->body);
    } else {
        safe_append_escaped(out, record->type);
        lmsg_buffer_append(out, " ", record->body.length > 0);
        safe_append(out, record->body); /* its escapes stay, so that it can be sent back */
    }
    paint(style, out, "");
    lmsg_buffer_append_char(out, '\n');
}

void print_record_text(lmsg_buffer *out, const lmsg_record *record) {
    text_style_append(&(text_style){}, out, record);
}
