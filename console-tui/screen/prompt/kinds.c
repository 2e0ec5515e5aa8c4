/* What each kind of prompt does with its text. */
#include "screen/actions.h"
#include "screen/games/games.h"
#include "screen/panes/panes.h"
#include "screen/state.h"

static bool run_command(console *self, lmsg_slice text) {
    if (text.length > 0 && !games_send(self, text)) {
        return false;
    }
    viewport_follow(&self->log.viewport);
    return true;
}

static lmsg_slice filter_in_force(console *self) {
    return lmsg_buffer_slice(&self->log.filter_text);
}

static void report(console *self, const filter_error *error) {
    lmsg_buffer_append_text(&self->prompt.error, error->message);
    self->prompt.error_offset = error->offset;
}

static void change_filter(console *self, lmsg_slice text) {
    filter_error error;
    self->view_is_users = true;
    if (!log_set_filter(self, text, &error)) {
        report(self, &error);
    }
}

static bool keep_filter(console *self, [[maybe_unused]] lmsg_slice text) {
    self->has_unsaved_state = true;
    self->log.filter_is_recalled = false;
    return true;
}

static void change_search(console *self, lmsg_slice text) {
    filter_error error;
    if (!log_set_search(self, text, &error)) {
        report(self, &error);
    }
}

static bool start_search(console *self, lmsg_slice text) {
    if (text.length > 0) {
        log_find_nearest(self);
    }
    return true;
}

static bool go_to_frame(console *self, lmsg_slice text) {
    uint64_t frame;
    if (lmsg_slice_to_u64(text, &frame)) {
        log_go_to_frame(self, frame);
    } else if (text.length > 0) {
        lmsg_buffer_append_text(&self->prompt.error, "a frame is a whole number");
        self->prompt.error_offset = 0;
    }
    return self->prompt.error.length == 0;
}

static bool toggle_watch(console *self, lmsg_slice text) {
    const text_list *candidates = &self->prompt.completion.candidates;
    prompt_update_completion(self);
    if (text.length > 0) {
        const bool is_certain = candidates->count == 1 && self->prompt.editor.cursor == text.length;
        watches_toggle(self, is_certain ? candidates->items[0] : text);
    }
    return true;
}

static bool save_view(console *self, lmsg_slice text) {
    return text.length == 0 || log_start_export(self, text);
}

static lmsg_slice variable_search(console *self) {
    return lmsg_buffer_slice(&self->variable_search);
}

static void change_variable_search(console *self, lmsg_slice text) {
    lmsg_buffer_clear(&self->variable_search);
    lmsg_buffer_append_slice(&self->variable_search, text);
    self->variable_cursor.index = 0;
}

typedef struct key_name {
    char text[16];
} key_name;

static key_name name_of(int32_t function_key) {
    key_name name;
    snprintf(name.text, sizeof name.text, "F%d", function_key);
    return name;
}

lmsg_slice prompt_binding(console *self, int32_t function_key) {
    const key_name name = name_of(function_key);
    return settings_get(&self->config, (settings_key){{"bind", name.text}});
}

static bool bind_command(console *self, lmsg_slice text) {
    const key_name name = name_of(self->prompt.function_key);
    settings_set(&self->config, (settings_key){{"bind", name.text}}, &text, text.length > 0);
    console_say(self, LEVEL_INFO, "%s %s%.*s", name.text, text.length ? "runs " : "is not bound",
                LMSG_SLICE_ARGUMENTS(text));
    return true;
}

void run_binding(console *self, int32_t argument) {
    const lmsg_slice bound = prompt_binding(self, argument);
    if (self->prompt.kind == PROMPT_FUNCTION_KEY) {
        self->prompt.function_key = argument;
        prompt_offer(self, PROMPT_BINDING, bound);
    } else if (bound.length > 0) {
        games_send(self, bound);
    } else if (argument == 1 && !self->prompt.kind) {
        focus_toggle(self, CONTEXT_HELP);
    } else {
        console_say(self, LEVEL_INFO, "F%d is not bound; b binds a command to it", argument);
    }
}

const prompt_traits prompt_kinds[PROMPT_KIND_COUNT] = {
    [PROMPT_COMMAND] = {"", "a command for the game; Tab lists them, Esc closes", MEMORY_COMMANDS,
                        .accept = run_command, .complete = complete_command},
    [PROMPT_ONE_COMMAND] = {"", "", MEMORY_COMMANDS, .accept = run_command,
                            .complete = complete_command},
    [PROMPT_FILTER] = {"filter", "such as  stuck  !channel:input  /agent \\d+/  amount>50  a or b",
                       MEMORY_FILTERS, filter_in_force, change_filter, keep_filter,
                       complete_filter},
    [PROMPT_SEARCH] = {"search", "text, or a /pattern/", MEMORY_SEARCHES, .change = change_search,
                       .accept = start_search},
    [PROMPT_FRAME] = {"go to frame", "its number", .accept = go_to_frame},
    [PROMPT_WATCH] = {"watch", "a plot, a variable or Type.field; one that is watched is removed",
                      .accept = toggle_watch, .complete = complete_watch},
    [PROMPT_SAVE] = {"save as", "a new file for the lines that are shown", .accept = save_view},
    [PROMPT_VARIABLE_SEARCH] = {"variables", "part of a name or its help; * for the changed ones",
                                .initial = variable_search, .change = change_variable_search},
    [PROMPT_FUNCTION_KEY] = {"bind", "press a key from F1 to F12", .memory = MEMORY_NONE},
    [PROMPT_BINDING] = {"bind", "a command; none unbinds the key", MEMORY_COMMANDS,
                        .accept = bind_command, .complete = complete_command},
};
