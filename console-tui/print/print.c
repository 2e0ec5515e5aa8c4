/* The printer: chooses a style, gathers output into large writes, and reports what is missing. */
#include "print/print.h"

#include "base/allocate.h"
#include "base/bounds.h"
#include "print/styles.h"
#include "text/escape.h"
#include "wire/rpc.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

enum {
    WRITE_SIZE = 64 * LMSG_KIB,
    QUOTED_DAMAGE_LIMIT = 10, /* lines */
    QUOTE_LIMIT = 200,
    STANDARD_OUTPUT = 1,
};

struct printer {
    print_style style;
    bool to_terminal;
    text_style text;
    lmsg_buffer out;
    lmsg_buffer scratch;
    lmsg_buffer hello; /* holds the game's name for the filter */
    bool told_of_undecided;
    print_totals totals;
};

static bool colour_is_wanted(void) {
    return lmsg_slice_of(getenv("NO_COLOR")).length == 0 &&
           !lmsg_slice_is(lmsg_slice_of(getenv("TERM")), "dumb");
}

printer *printer_create(print_style style) {
    printer *self = lmsg_allocate(sizeof *self);
    if (self) {
        setvbuf(stdout, nullptr, _IONBF, 0); /* or each large write would become two */
        self->style = style;
        self->to_terminal = uv_guess_handle(STANDARD_OUTPUT) == UV_TTY;
        self->text.colour = self->to_terminal && colour_is_wanted();
    }
    return self;
}

void printer_destroy(printer *self) {
    if (self) {
        printer_flush(self);
        lmsg_buffer_free(&self->out);
        lmsg_buffer_free(&self->scratch);
        lmsg_buffer_free(&self->hello);
        lmsg_free(self);
    }
}

static int write_out(lmsg_slice bytes) {
    errno = EIO;
    const bool written = fwrite(bytes.data, 1, bytes.length, stdout) == bytes.length;
    return written && fflush(stdout) == 0 ? 0 : errno;
}

bool printer_flush(printer *self) {
    const lmsg_buffer *ready = &self->out;
    /* Raw lines and JSON may hold direction overrides, and a damaged file's raw lines anything. */
    if (self->to_terminal && self->style != PRINT_TEXT && !ready->failed) {
        lmsg_buffer_clear(&self->scratch);
        safe_append_lines(&self->scratch, lmsg_buffer_slice(ready));
        ready = &self->scratch;
    }
    if (self->totals.error == 0 && ready->failed) {
        self->totals.error = ENOMEM;
    }
    if (self->totals.error == 0 && ready->length > 0) {
        self->totals.error = write_out(lmsg_buffer_slice(ready));
    }
    lmsg_buffer_clear(&self->out);
    return self->totals.error == 0;
}

print_totals printer_totals(const printer *self) {
    return self->totals;
}

void printer_notice(printer *self, const char *format, ...) {
    printer_flush(self);
    lmsg_buffer text = {};
    lmsg_buffer safe = {};
    va_list arguments;
    va_start(arguments, format);
    lmsg_buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    safe_append_lines(&safe, lmsg_buffer_slice(&text));
    fprintf(stderr, "msgcon: %s\n", lmsg_buffer_text(&safe));
    lmsg_buffer_free(&text);
    lmsg_buffer_free(&safe);
}

void printer_gap(printer *self, uint64_t from, uint64_t to, bool aged_out) {
    const uint64_t count = to - from + 1;
    self->totals.lost += aged_out ? 0 : count;
    if (self->style == PRINT_RAW) {
        lmsg_rpc_write_gap(&self->out, (lmsg_rpc_gap){from, count, aged_out});
    }
    printer_notice(self, "%s%" PRIu64 " line%s %s (seq %" PRIu64 " to %" PRIu64 ")",
                   aged_out ? "" : "gap: ", count, count == 1 ? "" : "s",
                   aged_out ? "had aged out of the game's history" : "lost", from, to);
}

static LMSG_ALWAYS_INLINE void append_record(printer *self, const lmsg_record *record) {
    switch (self->style) {
    case PRINT_TEXT:
        text_style_append(&self->text, &self->out, record);
        break;
    case PRINT_JSON:
        json_style_append(&self->scratch, &self->out, record);
        break;
    case PRINT_RAW:
        lmsg_buffer_append_slice(&self->out, record->line);
        lmsg_buffer_append_char(&self->out, '\n');
        break;
    case PRINT_COUNT:
        return;
    }
    if (self->out.length >= WRITE_SIZE) {
        printer_flush(self);
    }
}

void printer_record(printer *self, const lmsg_record *record) {
    self->totals.matched++;
    append_record(self, record);
}

static void take_other_line(printer *self, filter *chosen, lmsg_slice line) {
    const lmsg_rpc_message message = lmsg_rpc_read_line(line);
    lmsg_rpc_gap gap;
    lmsg_rpc_hello hello;
    if (message.kind == LMSG_RPC_INVALID) {
        if (lmsg_slice_trim(line).length > 0 && ++self->totals.damaged <= QUOTED_DAMAGE_LIMIT) {
            printer_notice(self, "not a record: %.*s",
                           LMSG_SLICE_ARGUMENTS(lmsg_utf8_first(line, QUOTE_LIMIT)));
        }
    } else if (lmsg_json_is(message.method, "gap") && lmsg_rpc_read_gap(message.params, &gap)) {
        printer_gap(self, gap.from, gap.from + gap.count - 1, gap.aged_out);
    } else if (lmsg_json_is(message.method, "hello")) {
        const bool is_named = lmsg_rpc_read_hello(message.params, &hello, &self->hello);
        filter_set_game(chosen, is_named ? hello.name : LMSG_SLICE(""));
    }
}

static void show_dropped(printer *self, const lmsg_record *record) {
    if (self->style == PRINT_COUNT) {
        printer_notice(self, "the game dropped log calls: %.*s",
                       LMSG_SLICE_ARGUMENTS(record->body));
    }
    append_record(self, record);
}

void printer_block(printer *self, filter *chosen, lmsg_slice block) {
    lmsg_record record;
    for (filter_found found; (found = filter_next(chosen, &block, &record)) != FILTER_END;) {
        if (LMSG_LIKELY(found == FILTER_MATCH)) {
            self->totals.matched++;
            append_record(self, &record);
        } else if (found == FILTER_DROPPED) {
            show_dropped(self, &record);
        } else {
            take_other_line(self, chosen, record.line);
        }
    }
    if (filter_undecided(chosen) > 0 && !self->told_of_undecided) {
        self->told_of_undecided = true;
        printer_notice(self, "a pattern backtracks too much on some lines, which are left out");
    }
}

void printer_records(printer *self, lmsg_slice lines) {
    if (self->style != PRINT_RAW || self->to_terminal) {
        printer_block(self, nullptr, lines);
    } else if (printer_flush(self)) {
        self->totals.error = write_out(lines);
    }
}
