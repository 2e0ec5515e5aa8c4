/* The result of `complete`: finds the word under the cursor, and who can offer candidates for it.
 */
#include "base/allocate.h"
#include "control/builtins.h"
#include "control/completion.h"
#include "wire/json.h"

/* Reads the line's last command. False if the cursor is in a comment or follows a fault. */
static bool find_cursor(lmsg_completion *completion, lmsg_slice line) {
    lmsg_words *words = &completion->words;
    lmsg_words_status status;
    size_t position = 0;
    size_t command_start;
    do {
        command_start = position;
        status = lmsg_words_read(words, line, &position);
    } while (status == LMSG_WORDS_OK && position < line.length);
    completion->failed |= status == LMSG_WORDS_NO_MEMORY;
    if (status != LMSG_WORDS_OK && status != LMSG_WORDS_UNCLOSED_QUOTE) {
        lmsg_words_explain(status, position, &completion->hint);
        return false;
    }
    const lmsg_word *last = words->count > 0 ? &words->items[words->count - 1] : nullptr;
    const lmsg_slice tail =
        lmsg_slice_trim(lmsg_slice_after(line, last ? last->end : command_start));
    if (last && last->end == line.length) {
        completion->typed = last->text;
        completion->start = last->start;
        completion->index = words->count - 1;
    } else if (lmsg_slice_is(tail, ";")) {
        words->count = 0;
    } else {
        completion->index = words->count;
    }
    return tail.length == 0 || lmsg_slice_is(tail, ";");
}

static void offer_arguments(lmsg_completion *completion, lmsg_command *command,
                            bool on_game_thread) {
    const lmsg_shape *shape = lmsg_completion_offer_signature(completion, &command->signature, 1);
    if (command->kind != LMSG_COMMAND_GAME && command->completer) {
        lmsg_buffer_clear(&completion->hint);
    }
    if (!shape || !command->completer) {
        return;
    }
    if (command->kind == LMSG_COMMAND_GAME && !on_game_thread) {
        completion->lacking = LMSG_LACKING_CALLBACK;
    } else if (lmsg_item_enter(&command->item)) {
        command->completer(completion, shape->name, command->user);
        lmsg_item_leave(&command->item);
    }
}

static void gather(lmsg_completion *completion, bool on_game_thread) {
    const lmsg_words *words = &completion->words;
    lmsg_command *command =
        words->count > 0 ? lmsg_registry_find(LMSG_TABLE_COMMANDS, words->items[0].text) : nullptr;
    if (command) {
        lmsg_command_write_usage(&completion->usage, command);
    }
    if (completion->index == 0) {
        lmsg_complete_command(completion, "", nullptr);
    } else if (command) {
        offer_arguments(completion, command, on_game_thread);
    }
    lmsg_command_release(command);
}

static void put_word(lmsg_buffer *json, const char *key, lmsg_slice text, bool bare,
                     lmsg_buffer *scratch) {
    lmsg_buffer_clear(scratch);
    if (!bare) {
        lmsg_words_quote(scratch, text);
    }
    lmsg_json_put_string(json, key, bare ? text : lmsg_buffer_slice(scratch));
    json->failed |= scratch->failed;
}

static void write_result(lmsg_completion *completion, size_t end, lmsg_buffer *json) {
    lmsg_buffer_append_char(json, '{');
    lmsg_json_put_u64(json, "start", completion->start);
    lmsg_json_put_u64(json, "end", end);
    lmsg_json_write_key(json, "candidates");
    lmsg_buffer_append_char(json, '[');
    for (size_t i = 0; i < completion->count; i++) {
        const lmsg_candidate *candidate = &completion->candidates[i];
        const lmsg_slice text = lmsg_slice_of(candidate->text);
        lmsg_json_write_comma(json);
        lmsg_buffer_append_char(json, '{');
        put_word(json, "text", text, candidate->names_field, &completion->scratch);
        lmsg_json_put_string(json, "help", lmsg_slice_of(text.data + text.length + 1));
        lmsg_buffer_append_char(json, '}');
    }
    lmsg_buffer_append_char(json, ']');
    lmsg_json_put_u64(json, "total", completion->total);
    const lmsg_slice common = lmsg_buffer_slice(&completion->common);
    put_word(json, "common", common, common.length == 0 || completion->candidates[0].names_field,
             &completion->scratch);
    lmsg_json_put_string(json, "usage", lmsg_buffer_slice(&completion->usage));
    lmsg_json_put_string(json, "hint", lmsg_buffer_slice(&completion->hint));
    lmsg_json_put_bool(json, "live", completion->lacking == LMSG_LACKING_NOTHING);
    lmsg_buffer_append_char(json, '}');
    json->failed |= completion->failed || completion->common.failed || completion->usage.failed ||
                    completion->hint.failed;
}

lmsg_lacking lmsg_catalog_complete(lmsg_slice line, bool on_game_thread, bool values_are_fresh,
                                   lmsg_buffer *json) {
    lmsg_completion completion = {.typed = LMSG_SLICE(""), .start = line.length};
    if (find_cursor(&completion, line)) {
        gather(&completion, on_game_thread);
    }
    if (completion.lacking == LMSG_LACKING_VALUES && values_are_fresh) {
        completion.lacking = LMSG_LACKING_NOTHING;
    }
    write_result(&completion, line.length, json);

    for (size_t i = 0; i < completion.count; i++) {
        lmsg_free(completion.candidates[i].text);
    }
    lmsg_words_free(&completion.words);
    lmsg_buffer_free(&completion.usage);
    lmsg_buffer_free(&completion.hint);
    lmsg_buffer_free(&completion.scratch);
    lmsg_buffer_free(&completion.common);
    return completion.lacking;
}
