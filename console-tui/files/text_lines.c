/* Cleaning a program's output and cutting it into lines. */
#include "files/text_lines.h"

#include "base/bounds.h"
#include "format/marker.h"
#include "text/escape.h"

enum {
    ESCAPE = 0x1B,
    KEPT_LIMIT = LMSG_MESSAGE_LIMIT - 64, /* leaves room for the note on what was cut */
};

static void hand_out(text_lines *self) {
    const size_t length = self->line.length;
    lmsg_mark_cut(&self->line, self->cut);
    self->on_line(lmsg_buffer_slice(&self->line), self->user);
    self->line.length = length;
}

static void end_line(text_lines *self) {
    if (!self->previewed || self->changed) {
        hand_out(self);
    }
    lmsg_buffer_clear(&self->line);
    *self = (text_lines){.on_line = self->on_line, .user = self->user, .line = self->line};
}

static void add_text(text_lines *self, lmsg_slice text) {
    if (self->returned) {
        self->returned = false;
        self->line.length = 0;
        self->cut = 0;
    }
    const size_t room = self->cut > 0 ? 0 : KEPT_LIMIT - self->line.length;
    const lmsg_slice kept = lmsg_utf8_first(text, room);
    lmsg_buffer_append_slice(&self->line, kept);
    self->cut += text.length - kept.length;
    self->changed = true;
}

static void take_back(text_lines *self) {
    if (self->cut > 0 || self->returned) {
        self->cut -= self->cut > 0;
    } else if (self->line.length > 0) {
        self->line.length =
            lmsg_utf8_first(lmsg_buffer_slice(&self->line), self->line.length - 1).length;
        self->changed = true;
    }
}

/* A line feed ends any sequence, so a stray escape costs the rest of its line at most. */
static void take_byte(text_lines *self, char byte) {
    if (byte == '\n') {
        end_line(self);
    } else if (byte == ESCAPE) {
        self->state = TEXT_LINES_ESCAPE;
    } else if (self->state == TEXT_LINES_STRING) {
        self->state = byte == '\a' ? TEXT_LINES_GROUND : self->state;
    } else if (byte == '\r') {
        self->returned = true;
    } else if (byte == '\b') {
        take_back(self);
    } else if (self->state == TEXT_LINES_ESCAPE && byte == '[') {
        self->state = TEXT_LINES_SEQUENCE;
    } else if (self->state == TEXT_LINES_ESCAPE && byte != '\0' && strchr("]PX^_", byte)) {
        self->state = TEXT_LINES_STRING;
    } else if (self->state != TEXT_LINES_GROUND && byte >= ' ' && byte <= '~') {
        const bool is_last = byte >= (self->state == TEXT_LINES_SEQUENCE ? '@' : '0');
        self->returned |= self->state == TEXT_LINES_SEQUENCE && byte == 'G'; /* "go to column" */
        self->state = is_last ? TEXT_LINES_GROUND : self->state;
    } else if (byte != '\a') {
        self->state = TEXT_LINES_GROUND;
        add_text(self, (lmsg_slice){&byte, 1});
    }
}

/* How many leading bytes are just text. */
static size_t text_length(lmsg_slice bytes) {
    size_t length = lmsg_plain_length(bytes);
    while (length < bytes.length &&
           ((uint8_t)bytes.data[length] >= ' ' || bytes.data[length] == '\t')) {
        length++;
        length += lmsg_plain_length(lmsg_slice_after(bytes, length));
    }
    return length;
}

void text_lines_feed(text_lines *self, lmsg_slice bytes) {
    while (bytes.length > 0) {
        const size_t length = self->state == TEXT_LINES_GROUND ? text_length(bytes) : 0;
        const lmsg_slice text = lmsg_slice_first(bytes, length);
        bytes = lmsg_slice_after(bytes, length);
        if (length == 0) {
            take_byte(self, bytes.data[0]);
            bytes = lmsg_slice_after(bytes, 1);
        } else if (bytes.length > 0 && bytes.data[0] == '\n' && length <= KEPT_LIMIT &&
                   !self->changed && !self->previewed && !self->returned) {
            self->on_line(text, self->user); /* a whole clean line needs no copy */
            bytes = lmsg_slice_after(bytes, 1);
        } else {
            add_text(self, text);
        }
    }
}

bool text_lines_can_preview(const text_lines *self) {
    return self->line.length > 0 && !self->previewed;
}

void text_lines_preview(text_lines *self) {
    if (text_lines_can_preview(self)) {
        hand_out(self);
        self->previewed = true;
        self->changed = false;
    }
}

void text_lines_end(text_lines *self) {
    if (self->line.length > 0) {
        end_line(self);
    }
    lmsg_buffer_free(&self->line);
}
