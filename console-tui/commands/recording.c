/* The typed messages of a log file that `replay` sends. */
#include "commands/recording.h"

#include "base/allocate.h"
#include "base/map.h"
#include "text/words.h"
#include "wire/rpc.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct known_type {
    bool is_input;
    lmsg_buffer name;
} known_type;

typedef struct selection {
    lmsg_map types;
    filter *chosen;
} selection;

static bool learn_types(lmsg_map *types, lmsg_json description) {
    const lmsg_json list = lmsg_json_member(description, "types");
    lmsg_json item;
    for (size_t at = 0; lmsg_json_next(list, &at, nullptr, &item);) {
        known_type *type = lmsg_allocate(sizeof *type);
        if (!type) {
            return false;
        }
        lmsg_json_to_bool(lmsg_json_member(item, "input"), &type->is_input);
        if (!lmsg_json_to_text(lmsg_json_member(item, "name"), &type->name) ||
            !lmsg_map_put(types, lmsg_buffer_slice(&type->name), type)) {
            lmsg_buffer_free(&type->name);
            lmsg_free(type);
            return false;
        }
    }
    return true;
}

static void forget_types(lmsg_map *types) {
    known_type *type;
    for (size_t at = 0; (type = lmsg_map_next(types, &at));) {
        lmsg_buffer_free(&type->name);
        lmsg_free(type);
    }
    lmsg_map_free(types);
}

/* A file's text must not be read as further commands. */
static bool is_one_command(lmsg_slice line) {
    lmsg_words words = {};
    size_t position = 0;
    const bool is_one = lmsg_words_read(&words, line, &position) == LMSG_WORDS_OK &&
                        words.items[words.count - 1].end == line.length;
    lmsg_words_free(&words);
    return is_one;
}

static bool take_record(recording *self, const selection *wanted, const lmsg_record *record,
                        lmsg_buffer *error) {
    if (lmsg_record_is_log(record) || lmsg_record_is_command(record) ||
        lmsg_record_is_dropped(record)) {
        return true;
    }
    const known_type *type = lmsg_map_get(&wanted->types, record->type);
    if (!wanted->chosen && !(type && type->is_input)) {
        return true;
    }
    const size_t offset = self->text.length;
    lmsg_buffer_printf(&self->text, "send %.*s%s%.*s", LMSG_SLICE_ARGUMENTS(record->type),
                       record->body.length > 0 ? " " : "", LMSG_SLICE_ARGUMENTS(record->body));
    const lmsg_slice line = lmsg_slice_after(lmsg_buffer_slice(&self->text), offset);
    const char *fault = nullptr;
    if (self->text.failed ||
        !lmsg_grow(&self->messages, &self->capacity, self->count + 1, sizeof *self->messages)) {
        fault = "does not fit in memory";
    } else if (!type) {
        fault = "is of a type that the game does not have";
    } else if (!is_one_command(line)) {
        fault = "is damaged";
    } else {
        self->messages[self->count++] =
            (recorded_message){record->frame, record->seq, offset, line.length};
        return true;
    }
    lmsg_buffer_printf(error, "record %" PRIu64 " (%.*s) %s", record->seq,
                       LMSG_SLICE_ARGUMENTS(record->type), fault);
    return false;
}

static void take_other(recording *self, lmsg_slice line) {
    const lmsg_rpc_message message = lmsg_rpc_read_line(line);
    lmsg_rpc_gap gap;
    if (lmsg_json_is(message.method, "gap") && lmsg_rpc_read_gap(message.params, &gap)) {
        self->missing += gap.count;
    }
}

static bool take_blocks(recording *self, file_reader *reader, const selection *wanted,
                        lmsg_buffer *error) {
    lmsg_slice block;
    file_step step;
    while ((step = file_reader_next(reader, &block)) == FILE_STEP_BLOCK) {
        filter_set_game(wanted->chosen, lmsg_slice_of(file_reader_name(reader)));
        lmsg_record record;
        filter_found found;
        while ((found = filter_next(wanted->chosen, &block, &record)) != FILTER_END) {
            if (found == FILTER_OTHER) {
                take_other(self, record.line);
            } else if (found == FILTER_MATCH && !take_record(self, wanted, &record, error)) {
                return false;
            }
        }
    }
    if (step == FILE_STEP_FAILED) {
        lmsg_buffer_append_text(error, file_reader_message(reader));
    }
    return step != FILE_STEP_FAILED;
}

/* Threads are merged by time, so a file's frames may step back a little. */
static int compare_messages(const void *left, const void *right) {
    const recorded_message *a = left;
    const recorded_message *b = right;
    if (a->frame != b->frame) {
        return a->frame < b->frame ? -1 : 1;
    }
    return (a->offset > b->offset) - (a->offset < b->offset);
}

bool recording_read(recording *self, file_reader *reader, filter *chosen, lmsg_json description,
                    lmsg_buffer *error) {
    selection wanted = {.types.blind = true, .chosen = chosen};
    bool is_read = learn_types(&wanted.types, description);
    if (!is_read) {
        lmsg_buffer_append_text(error, "cannot read the game's types");
    }
    is_read = is_read && take_blocks(self, reader, &wanted, error);
    forget_types(&wanted.types);
    if (self->count > 0) {
        qsort(self->messages, self->count, sizeof *self->messages, compare_messages);
    }
    return is_read;
}

void recording_free(recording *self) {
    lmsg_free(self->messages);
    lmsg_buffer_free(&self->text);
}
