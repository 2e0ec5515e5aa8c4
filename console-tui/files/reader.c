/* The file reader. Bytes arrive in `raw`. A log's lines are handed out from there; those made of a
 * recorder or a text log, from `made`. */
#include "files/reader.h"

#include "base/allocate.h"
#include "base/bounds.h"
#include "files/ahead.h"
#include "files/kind.h"
#include "files/recorded.h"
#include "files/text_log.h"
#include "wire/record.h"
#include "wire/rpc.h"

#include <errno.h>

enum {
    READ_SIZE = 128 * LMSG_KIB, /* small enough to be still in the cache when it is parsed */
    LARGE_FILE = 4 * LMSG_MIB,
    MADE_BLOCK_SIZE = 256 * LMSG_KIB,
};

struct file_reader {
    lmsg_buffer path;
    lmsg_buffer name;
    lmsg_buffer message;
    file_input input;
    file_kind kind;
    uint64_t offset;
    bool at_end;
    bool failed;
    bool fails_at_end; /* once the lines that were made have been given */

    lmsg_buffer raw;
    size_t raw_given; /* bytes at the front that the last block held */
    bool skipping;    /* the rest of a line that is too long */

    file_ahead *ahead; /* while it reads a large log, in place of `raw` */
    bool has_read_ahead;

    lmsg_buffer made;
    size_t made_given;
    text_log text;
};

static const char *label_of(const char *path) {
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

static lmsg_slice stem_of(lmsg_slice path) {
    size_t start = path.length;
    while (start > 0 && path.data[start - 1] != '/' && path.data[start - 1] != '\\') {
        start--;
    }
    lmsg_slice rest = lmsg_slice_after(path, start);
    const lmsg_slice whole = rest;
    const lmsg_slice stem = lmsg_slice_split(&rest, '.');
    return stem.length > 0 ? stem : whole;
}

file_reader *file_reader_open(const char *path, lmsg_buffer *error) {
    file_reader *reader = lmsg_allocate(sizeof *reader);
    const int cause = reader ? file_input_open(&reader->input, path) : ENOMEM;
    if (cause != 0) {
        lmsg_buffer_printf(error, "cannot read %s: %s", label_of(path), strerror(cause));
        lmsg_free(reader);
        return nullptr;
    }
    lmsg_buffer_append_text(&reader->path, path);
    lmsg_buffer_append_slice(&reader->name, reader->input.is_borrowed
                                                ? LMSG_SLICE("stdin")
                                                : stem_of(lmsg_slice_of(path)));
    text_log_start(&reader->text, &reader->made, reader->input.modified_us);
    return reader;
}

void file_reader_close(file_reader *reader) {
    if (reader) {
        if (reader->ahead) {
            file_ahead_stop(reader->ahead, &reader->raw);
        }
        text_log_end(&reader->text);
        file_input_close(&reader->input);
        lmsg_buffer_free(&reader->path);
        lmsg_buffer_free(&reader->name);
        lmsg_buffer_free(&reader->message);
        lmsg_buffer_free(&reader->raw);
        lmsg_buffer_free(&reader->made);
        lmsg_free(reader);
    }
}

static void fail(file_reader *reader, const char *cause) {
    reader->failed = true;
    lmsg_buffer_clear(&reader->message);
    lmsg_buffer_printf(&reader->message, "cannot read %s: %s",
                       label_of(lmsg_buffer_text(&reader->path)), cause);
}

static void learn_name(file_reader *reader, lmsg_slice lines) {
    const lmsg_rpc_message first = lmsg_rpc_read_line(lmsg_slice_split(&lines, '\n'));
    lmsg_buffer texts = {};
    lmsg_rpc_hello hello;
    if (lmsg_json_is(first.method, "hello") && lmsg_rpc_read_hello(first.params, &hello, &texts)) {
        lmsg_buffer_clear(&reader->name);
        lmsg_buffer_append_slice(&reader->name, hello.name);
        if (hello.protocol > LMSG_PROTOCOL_VERSION) {
            fail(reader, "it is in a later version of the protocol; use a later msgcon");
        }
    }
    lmsg_buffer_free(&texts);
}

static void read_recorder(file_reader *reader) {
    reader->at_end = true;
    reader->raw.length = 0;
    if (reader->input.is_borrowed || !reader->input.is_regular) {
        fail(reader, "it is a recorder, which must be given by its path");
    } else {
        reader->fails_at_end =
            !recorded_lines(lmsg_buffer_text(&reader->path), &reader->made, &reader->message);
        learn_name(reader, lmsg_buffer_slice(&reader->made));
    }
}

static void learn_kind(file_reader *reader) {
    const file_start start = file_start_read(
        lmsg_buffer_slice(&reader->raw), reader->at_end || reader->raw.length > LMSG_LINE_LIMIT);
    if (start.fault) {
        fail(reader, start.fault);
    } else if (start.kind != FILE_KIND_UNKNOWN) {
        reader->kind = start.kind;
        lmsg_buffer_consume(&reader->raw, start.skipped);
    }
    if (reader->kind == FILE_KIND_LOG) {
        learn_name(reader, lmsg_buffer_slice(&reader->raw));
    } else if (reader->kind == FILE_KIND_RECORDER) {
        read_recorder(reader);
    }
}

static void make_text_records(file_reader *reader) {
    if (!reader->input.is_regular && !reader->text.is_dated) {
        reader->text.unix_us = lmsg_clock_unix_ns() / 1000;
    }
    text_lines_feed(&reader->text.lines, lmsg_buffer_slice(&reader->raw));
    reader->raw.length = 0;
    if (reader->at_end) {
        text_log_end(&reader->text);
    }
}

/* What follows a log's last line end is kept if it is a record or a notification so far. */
static void end_log(file_reader *reader) {
    lmsg_record record;
    const lmsg_slice last = lmsg_buffer_slice(&reader->raw);
    if (lmsg_slice_trim(last).length == 0) {
        return;
    }
    const bool is_whole = lmsg_rpc_read_line(last).kind != LMSG_RPC_INVALID;
    if (is_whole || lmsg_record_parse(last, &record)) {
        lmsg_buffer_append_char(&reader->raw, '\n');
    }
    if (!is_whole) {
        lmsg_buffer_printf(&reader->message, "the last line of %s has no end, and may be cut short",
                           label_of(lmsg_buffer_text(&reader->path)));
    }
}

/* Hands out the whole lines of `raw`, in which only the last `fresh` bytes can hold a line end. */
static lmsg_slice take_log_lines(file_reader *reader, size_t fresh) {
    if (reader->skipping) {
        const char *end = memchr(reader->raw.data, '\n', reader->raw.length);
        reader->skipping = !end;
        lmsg_buffer_consume(&reader->raw, end ? (size_t)(end - reader->raw.data) + 1 : SIZE_MAX);
    }
    const size_t searched = reader->raw.length - LMSG_MIN(fresh, reader->raw.length);
    const size_t whole =
        file_whole_length(lmsg_slice_after(lmsg_buffer_slice(&reader->raw), searched));
    if (whole > 0) {
        reader->raw_given = searched + whole;
        return (lmsg_slice){reader->raw.data, reader->raw_given};
    }
    if (reader->raw.length <= LMSG_LINE_LIMIT) {
        return LMSG_SLICE("");
    }
    reader->raw.length = 0;
    reader->skipping = true;
    return LMSG_SLICE("{a line that is too long to be a record}\n");
}

static lmsg_slice take_made_lines(file_reader *reader) {
    const lmsg_slice rest = lmsg_slice_after(lmsg_buffer_slice(&reader->made), reader->made_given);
    lmsg_slice beyond = lmsg_slice_after(rest, MADE_BLOCK_SIZE);
    lmsg_slice_split(&beyond, '\n');
    reader->made_given += rest.length - beyond.length;
    return lmsg_slice_first(rest, rest.length - beyond.length);
}

static lmsg_slice take_lines_ahead(file_reader *reader) {
    if (!reader->has_read_ahead && reader->kind == FILE_KIND_LOG && !reader->skipping &&
        reader->input.size >= LARGE_FILE) {
        reader->has_read_ahead = true;
        reader->ahead = file_ahead_start(&reader->input, lmsg_buffer_slice(&reader->raw));
        if (reader->ahead) {
            reader->offset -= reader->raw.length;
            reader->raw.length = 0;
        }
    }
    const lmsg_slice lines = reader->ahead ? file_ahead_next(reader->ahead) : LMSG_SLICE("");
    reader->offset += lines.length;
    if (reader->ahead && lines.length == 0) {
        file_ahead_stop(reader->ahead, &reader->raw);
        reader->offset += reader->raw.length;
        reader->ahead = nullptr;
    }
    return lines;
}

/* Reads once, and gives a log's new lines. False if it would have had to wait. */
static bool read_more(file_reader *reader, bool wait, lmsg_slice *block) {
    lmsg_buffer_consume(&reader->raw, reader->raw_given);
    reader->raw_given = reader->made_given = reader->made.length = 0;
    *block = take_lines_ahead(reader);
    if (block->length > 0) {
        return true;
    }
    char *room = lmsg_buffer_reserve(&reader->raw, READ_SIZE);
    size_t count = 0;
    const int cause =
        room ? file_input_read(&reader->input, room, READ_SIZE, wait, &count) : ENOMEM;
    if (cause != 0) {
        if (cause != EAGAIN) {
            fail(reader, strerror(cause));
        }
        return cause != EAGAIN;
    }
    reader->raw.length += count;
    reader->offset += count;
    reader->at_end = count == 0;
    if (reader->kind == FILE_KIND_UNKNOWN && reader->raw.length > 0) {
        learn_kind(reader);
        count = reader->raw.length;
    }
    if (reader->kind == FILE_KIND_TEXT) {
        make_text_records(reader);
    } else if (reader->kind == FILE_KIND_LOG && !reader->failed) {
        if (reader->at_end) {
            end_log(reader);
        }
        *block = take_log_lines(reader, count + reader->at_end);
    }
    if (reader->made.failed || reader->raw.failed) {
        fail(reader, strerror(ENOMEM));
    }
    return true;
}

static file_step step(file_reader *reader, bool wait, lmsg_slice *block) {
    while (!reader->failed) {
        *block = take_made_lines(reader);
        if (block->length == 0 && reader->at_end) {
            return reader->fails_at_end ? FILE_STEP_FAILED : FILE_STEP_END;
        }
        if (block->length == 0 && !read_more(reader, wait, block)) {
            return FILE_STEP_WAIT;
        }
        if (block->length > 0) {
            return FILE_STEP_BLOCK;
        }
    }
    return FILE_STEP_FAILED;
}

file_step file_reader_next(file_reader *reader, lmsg_slice *block) {
    return step(reader, true, block);
}

file_step file_reader_poll(file_reader *reader, lmsg_slice *block) {
    return step(reader, false, block);
}

lmsg_file file_reader_reopen(file_reader *reader) {
    lmsg_file file;
    return !reader->input.is_borrowed && reader->input.size >= LARGE_FILE &&
                   lmsg_file_open(lmsg_buffer_text(&reader->path), &file) == 0
               ? file
               : LMSG_NO_FILE;
}

bool file_reader_locate(const file_reader *reader, lmsg_slice block, uint64_t *offset) {
    *offset = reader->offset - block.length;
    return reader->ahead != nullptr;
}

const char *file_reader_message(file_reader *reader) {
    return lmsg_buffer_text(&reader->message);
}

file_kind file_reader_kind(const file_reader *reader) {
    return reader->kind;
}

const char *file_reader_name(file_reader *reader) {
    return lmsg_buffer_text(&reader->name);
}

uint32_t file_reader_percent(const file_reader *reader) {
    if (reader->at_end || reader->input.size == 0) {
        return reader->at_end ? 100 : 0;
    }
    return (uint32_t)LMSG_MIN(reader->offset * 100 / reader->input.size, 100);
}
