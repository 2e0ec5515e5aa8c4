/* What a record says, in colour. */
#include "screen/panes/panes.h"
#include "screen/state.h"
#include "text/escape.h"

enum {
    SPAN_LIMIT = 64,
    BYTES_PER_CELL = 16, /* a character and its marks, escaped or not */
};

/* Draws a text piece by piece, changing the paper where the search matches. */
typedef struct painter {
    pen *to;
    lmsg_slice text;
    size_t at;
    filter_span spans[SPAN_LIMIT];
    size_t span_count;
    size_t span;
} painter;

static void paint_until(painter *self, const char *end_address, ink colour) {
    const size_t end = (size_t)(end_address - self->text.data);
    const uint8_t background = self->to->style.paper;
    while (self->at < end) {
        while (self->span < self->span_count && self->spans[self->span].end <= self->at) {
            self->span++;
        }
        const filter_span *next =
            self->span < self->span_count ? &self->spans[self->span] : nullptr;
        const bool inside = next && next->start <= self->at;
        const size_t stop = !next ? end : LMSG_MIN(end, inside ? next->end : next->start);
        self->to->style.paper = inside ? PAPER_MATCH : background;
        pen_write(self->to, colour, (lmsg_slice){self->text.data + self->at, stop - self->at});
        self->at = stop;
    }
    self->to->style.paper = background;
}

ink value_ink(lmsg_slice value, bool quoted) {
    const bool is_number = value.length > 0 && strchr("-0123456789", value.data[0]);
    return quoted ? INK_STRING : is_number ? INK_NUMBER : INK_HUE + 1;
}

static void paint_fields(painter *self, size_t type_length, ink colour) {
    const lmsg_slice type = lmsg_slice_first(self->text, type_length);
    self->to->style.bold = true;
    paint_until(self, type.data + type.length, colour);
    self->to->style.bold = false;
    lmsg_record_field field;
    for (lmsg_slice body = lmsg_slice_after(self->text, type_length + 1);
         lmsg_record_take_field(&body, &field);) {
        const size_t length = field.name.length + field.value.length + (field.quoted ? 3 : 1);
        if (pen_should_break(self->to, length)) {
            self->at = (size_t)(field.name.data - self->text.data);
            pen_new_line(self->to);
        }
        paint_until(self, field.value.data - field.quoted, INK_FAINT);
        paint_until(self, field.value.data + field.value.length + field.quoted,
                    value_ink(field.value, field.quoted));
    }
}

lmsg_slice record_text(const kind *of, const lmsg_record *record, lmsg_buffer *scratch) {
    lmsg_slice body = record->body;
    lmsg_record_field first;
    if (of->role == ROLE_RECORD || lmsg_record_is_dropped(record) ||
        !lmsg_record_take_field(&body, &first)) {
        return filter_text_of(record, scratch);
    }
    lmsg_buffer_clear(scratch);
    lmsg_unescape(scratch, first.value);
    return lmsg_buffer_slice(scratch);
}

static ink text_ink(const kind *of) {
    if (of->level >= LEVEL_WARN) {
        return theme_level_ink(of->level);
    }
    return of->role == ROLE_NOTICE ? INK_ACCENT : of->level == LEVEL_TRACE ? INK_FAINT : INK_PLAIN;
}

void record_text_draw(console *self, pen *to, const kind *of, const lmsg_record *record) {
    const int64_t rows = to->wraps ? to->clip.y + to->clip.height - to->y : 1;
    const size_t reach =
        (size_t)LMSG_MAX(0, rows * (pen_right(to) - to->margin + 1)) * BYTES_PER_CELL;
    lmsg_record shown = *record;
    if (of->role == ROLE_RECORD) {
        shown.body = lmsg_utf8_first(record->body, reach);
    }
    painter brush = {.to = to, .text = record_text(of, &shown, &self->scratch)};
    if (lmsg_record_is_log(record) && brush.text.length > 0 &&
        brush.text.data[brush.text.length - 1] == '\n') {
        brush.text.length--; /* many an engine's log calls end in one */
    }
    if (self->log.search && !to->measures) {
        brush.span_count = filter_spans(self->log.search, brush.text, brush.spans, SPAN_LIMIT);
    }
    if (of->role == ROLE_RECORD && !lmsg_record_is_log(record)) {
        paint_fields(&brush, record->type.length, text_ink(of));
    }
    to->style.bold = of->role == ROLE_OWN_COMMAND || of->level == LEVEL_FATAL;
    paint_until(&brush, brush.text.data + brush.text.length, text_ink(of));
    to->style.bold = false;
}
