/* Completion at the prompt: of commands by the game, of filters and watches by the console. */
#include "screen/actions.h"
#include "screen/games/games.h"
#include "screen/state.h"

enum {
    TAB_PATIENCE_MS = 2000,
    LINE_LIMIT = 16 * LMSG_KIB, /* a longer line is a paste, which nobody completes */
};

static lmsg_slice before_cursor(const prompt *line) {
    return lmsg_slice_first(editor_text(&line->editor), line->editor.cursor);
}

static void mark_completed(prompt *line) {
    lmsg_buffer_clear(&line->completed);
    lmsg_buffer_append_slice(&line->completed, before_cursor(line));
    line->completion_holds = true;
}

static bool is_up_to_date(const prompt *line) {
    return line->completion.cycling ||
           (line->completion_holds &&
            lmsg_slice_equals(before_cursor(line), lmsg_buffer_slice(&line->completed)));
}

void prompt_update_completion(console *self) {
    prompt *line = &self->prompt;
    bool (*const complete)(console *, lmsg_slice) = prompt_kinds[line->kind].complete;
    if (complete && !line->searching && !is_up_to_date(line) &&
        complete(self, before_cursor(line))) {
        mark_completed(line);
    }
    if (line->waiting_tab && is_up_to_date(line)) {
        const bool backwards = line->waiting_tab == BACKWARD;
        line->waiting_tab = 0;
        completion_apply(&line->completion, &line->editor, backwards);
    }
}

void prompt_complete(console *self, int32_t argument) {
    prompt *line = &self->prompt;
    line->searching = false;
    line->waiting_tab = prompt_kinds[line->kind].complete ? argument : 0;
    line->tab_until_ms = uv_now(&self->loop) + TAB_PATIENCE_MS;
    prompt_update_completion(self);
}

bool prompt_holds_keys(console *self) {
    if (uv_now(&self->loop) >= self->prompt.tab_until_ms) {
        self->prompt.waiting_tab = 0;
    }
    return self->prompt.waiting_tab;
}

void prompt_forget_game(console *self) {
    self->prompt.completion_holds = false;
}

void prompt_catalog_changed(console *self) {
    if (self->prompt.kind == PROMPT_WATCH) {
        prompt_forget_game(self);
        prompt_settle(self);
    }
}

static void on_candidates(void *user, const client_reply *reply) {
    source *from = user;
    console *self = from->console;
    prompt *line = &self->prompt;
    from->completing = false;
    if (prompt_kinds[line->kind].complete == complete_command && from == games_current(self) &&
        !line->completion.cycling &&
        lmsg_slice_equals(before_cursor(line), lmsg_buffer_slice(&from->completing_line))) {
        const bool answered = reply->outcome == CLIENT_DONE && reply->result;
        completion_read(&line->completion, line->editor.cursor,
                        answered ? *reply->result : (lmsg_json){});
        mark_completed(line);
        prompt_update_completion(self);
    }
    prompt_settle(self);
    console_redraw(self, true);
}

bool complete_command(console *self, lmsg_slice line) {
    source *game = games_current(self);
    if (!source_is_live(game) || client_current_state(game->client) == CLIENT_STOPPED ||
        line.length > LINE_LIMIT) {
        completion_begin(&self->prompt.completion, line.length, line.length);
        return true;
    }
    if (!game->completing) {
        const client_request request = {
            .method = "complete", .line = line, .on_reply = on_candidates, .user = game};
        lmsg_buffer_clear(&game->completing_line);
        lmsg_buffer_append_slice(&game->completing_line, line);
        game->completing = client_send(game->client, &request);
    }
    return false;
}

static void offer_term(console *self, lmsg_slice typed, const char *column, lmsg_slice value) {
    if (lmsg_slice_starts_with_blind(typed, lmsg_slice_of(column))) {
        lmsg_buffer_clear(&self->scratch);
        lmsg_buffer_append_text(&self->scratch, column);
        lmsg_words_quote(&self->scratch, value);
        completion_offer(&self->prompt.completion, typed, lmsg_buffer_slice(&self->scratch),
                         LMSG_SLICE(""));
    }
}

bool complete_filter(console *self, lmsg_slice line) {
    static const char *const terms[][2] = {
        {"channel:", "a channel and those below it"},
        {"frame>=", "from a frame on"},
        {"game:", "one of several games"},
        {"level>=", "a level or a higher one"},
        {"source:", "a source file"},
        {"thread:", "a thread, by its name"},
        {"type:", "a type of message"},
    };
    size_t start = line.length;
    while (start > 0 && !strchr(" (!", line.data[start - 1])) {
        start--;
    }
    const lmsg_slice typed = lmsg_slice_after(line, start);
    completion_begin(&self->prompt.completion, start, line.length);
    for (size_t i = 0; i < LMSG_COUNT_OF(terms); i++) {
        if (typed.length < strlen(terms[i][0])) {
            completion_offer(&self->prompt.completion, typed, lmsg_slice_of(terms[i][0]),
                             lmsg_slice_of(terms[i][1]));
        }
    }
    const kind_table *kinds = &self->store.kinds;
    for (size_t i = 0; i < kinds->channels.count; i++) {
        const channel_node *node = kinds->channels.nodes[i];
        offer_term(self, typed, node->type.length ? "type:" : "channel:",
                   node->type.length ? node->type : node->channel);
    }
    for (const origin *each = kinds->origins; each; each = each->earlier) {
        offer_term(self, typed, "game:", lmsg_slice_of(each->name));
    }
    for (int level = 0; level < LMSG_LEVEL_COUNT; level++) {
        offer_term(self, typed, "level>=", lmsg_slice_of(lmsg_level_name((uint8_t)level)));
    }
    return true;
}

bool complete_watch(console *self, lmsg_slice line) {
    completion *found = &self->prompt.completion;
    completion_begin(found, 0, line.length);
    for (size_t i = 0; i < self->prompt.watchable.count; i++) {
        completion_offer(found, line, self->prompt.watchable.items[i], LMSG_SLICE(""));
    }
    const source *game = games_current(self);
    for (size_t i = 0; game && i < game->catalog.variable_count; i++) {
        const variable *each = &game->catalog.variables[i];
        text_list names = {};
        if (!each->is_text &&
            lmsg_slice_starts_with_blind(each->name, lmsg_slice_first(line, each->name.length))) {
            watches_name_value(&names, each->name, each->value);
        }
        for (size_t element = 0; element < names.count; element++) {
            completion_offer(found, line, names.items[element], each->help);
        }
        texts_free(&names);
    }
    return true;
}
