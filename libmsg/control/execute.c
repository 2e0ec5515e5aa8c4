/* Runs a call's commands: reads the next one, finds who takes it, and calls that. */
#include "control/execute.h"

#include "control/records.h"
#include "control/refuse.h"

enum {
    LONGEST_LISTING = 1024 /* libmsg's thread has little room for its Command records */
};

static lmsg_words_status read_words(lmsg_words *words, lmsg_script *script) {
    if (!script->packed) {
        return lmsg_words_read(words, script->text, &script->position);
    }
    script->position = script->text.length;
    return lmsg_words_unpack(words, script->text);
}

/* Who takes a command, held; null if nobody does. */
static lmsg_command *find_taker(const lmsg_words *words, bool no_fallback) {
    lmsg_command *fallback = no_fallback ? nullptr : lmsg_fallback_get();
    if (fallback && fallback->kind == LMSG_COMMAND_FIRST_FALLBACK) {
        return fallback;
    }
    lmsg_command *command =
        words->count > 0 ? lmsg_registry_find(LMSG_TABLE_COMMANDS, words->items[0].text) : nullptr;
    if (!command && words->count > 0) {
        return fallback;
    }
    lmsg_command_release(fallback);
    return command;
}

static bool is_fallback(const lmsg_command *command) {
    return command &&
           (command->kind == LMSG_COMMAND_FALLBACK || command->kind == LMSG_COMMAND_FIRST_FALLBACK);
}

bool lmsg_execute_is_listing(lmsg_slice text, bool packed, lmsg_words *words) {
    lmsg_script script = {.text = text, .packed = packed};
    bool listing = text.length <= LONGEST_LISTING;
    while (listing && script.position < text.length) {
        lmsg_command *command =
            read_words(words, &script) == LMSG_WORDS_OK ? find_taker(words, false) : nullptr;
        listing = command && command->kind == LMSG_COMMAND_LISTING;
        lmsg_command_release(command);
    }
    return listing && text.length > 0;
}

bool lmsg_execute_check(lmsg_slice line, size_t position, lmsg_buffer *error) {
    lmsg_words words = {};
    lmsg_words_status status = LMSG_WORDS_OK;
    while (status == LMSG_WORDS_OK && position < line.length) {
        status = lmsg_words_read(&words, line, &position);
    }
    lmsg_words_free(&words);
    lmsg_words_explain(status, position, error);
    return status == LMSG_WORDS_OK;
}

bool lmsg_execute_announce(lmsg_call *call, uint32_t client) {
    const lmsg_script *script = &call->scripts[0];
    if (!script->packed) {
        return lmsg_record_command(script->text.data, client);
    }
    lmsg_words_unpack(&call->words, script->text);
    return lmsg_record_command(lmsg_call_line(call), client);
}

static void fail_unknown(lmsg_call *call) {
    const lmsg_slice name = call->words.items[0].text;
    lmsg_item *variable = lmsg_registry_find(LMSG_TABLE_VARIABLES, name);
    lmsg_item *type = lmsg_registry_find(LMSG_TABLE_TYPES, name);
    if (variable) {
        lmsg_fail_unknown(call, "unknown command \"%s\", but that is a variable; use get or set",
                          variable->name.data);
    } else if (type) {
        lmsg_fail_unknown(call, "unknown command \"%s\", but that is a type; use send",
                          type->name.data);
    } else {
        lmsg_registry_explain_missing(LMSG_TABLE_COMMANDS, name, &call->error);
        call->outcome = LMSG_OUTCOME_UNKNOWN;
    }
    lmsg_item_release(variable);
    lmsg_item_release(type);
}

static void expand_alias(lmsg_call *call, bool no_fallback) {
    lmsg_buffer line = {};
    lmsg_buffer_append_text(&line, call->command->help);
    if (call->words.count > 1) {
        lmsg_buffer_append_char(&line, ' ');
        lmsg_words_join(&line, call->words.items + 1, call->words.count - 1);
    }
    lmsg_call_push(call, &line, no_fallback);
}

/* False if the call now belongs to whoever owes lmsg_finish. */
static bool invoke(lmsg_call *call) {
    lmsg_command *command = call->command;
    if (!lmsg_item_enter(&command->item)) {
        lmsg_fail_unknown(call, "the command \"%s\" has just been removed", command->name);
        return true;
    }
    atomic_store_explicit(&call->parties, 1, memory_order_relaxed);
    command->handler(call, command->user);
    lmsg_item_leave(&command->item);
    return atomic_fetch_sub_explicit(&call->parties, 1, memory_order_acq_rel) == 1;
}

/* Reads the next command and finds its taker. False if there is nothing to run. */
static bool prepare(lmsg_call *call, lmsg_script *script) {
    const size_t start = script->position;
    const lmsg_words_status status = read_words(&call->words, script);
    lmsg_buffer_clear(&call->line);
    lmsg_command_release(call->command);
    call->command = find_taker(&call->words, script->no_fallback);
    call->typed = (lmsg_slice){};

    if (is_fallback(call->command) && !script->packed && start == 0 &&
        status != LMSG_WORDS_NO_MEMORY) {
        call->typed = script->text;
        call->words.count = 0;
        script->position = script->text.length;
        return true;
    }
    /* A fault anywhere refuses the whole line, so its first command looks at the rest. */
    lmsg_words_explain(status, script->position, &call->error);
    if (status != LMSG_WORDS_OK ||
        (start == 0 && !lmsg_execute_check(script->text, script->position, &call->error))) {
        lmsg_call_set_failed(call);
        return false;
    }
    if (call->words.count > 0 && !script->packed) {
        const size_t first = call->words.items[0].start;
        const size_t end = call->words.items[call->words.count - 1].end;
        call->typed = (lmsg_slice){script->text.data + first, end - first};
    }
    return call->words.count > 0;
}

lmsg_step lmsg_execute_next(lmsg_call *call, bool on_game_thread) {
    call->resume_at = 0;
    if (lmsg_call_is_over(call)) {
        return LMSG_STEP_OVER;
    }
    lmsg_script *script = &call->scripts[call->depth - 1];
    const size_t start = script->position;
    if (prepare(call, script)) {
        const lmsg_command *command = call->command;
        if (!on_game_thread && !(command && command->kind == LMSG_COMMAND_LISTING)) {
            script->position = start;
            return LMSG_STEP_WAITING;
        }
        if (!command) {
            fail_unknown(call);
        } else if (command->kind == LMSG_COMMAND_ALIAS) {
            expand_alias(call, script->no_fallback);
        } else if ((is_fallback(command) || lmsg_call_bind(call)) && !invoke(call)) {
            return LMSG_STEP_DEFERRED;
        }
    }
    if (call->resume_at > 0) {
        return LMSG_STEP_WAITING;
    }
    return lmsg_call_is_over(call) ? LMSG_STEP_OVER : LMSG_STEP_MORE;
}
