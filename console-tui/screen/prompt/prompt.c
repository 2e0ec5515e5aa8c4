/* Opening, editing and closing the prompt, and its history. */
#include "screen/actions.h"
#include "screen/games/games.h"
#include "screen/state.h"
#include "text/escape.h"

void prompt_start(console *self) {
    static const char *const keywords[MEMORY_COUNT] = {nullptr, "command", "filter", "search"};
    for (size_t i = MEMORY_COMMANDS; i < MEMORY_COUNT; i++) {
        history_open(&self->prompt.histories[i], &self->history_file, keywords[i]);
    }
}

void prompt_finish(console *self) {
    prompt *line = &self->prompt;
    for (size_t i = 0; i < MEMORY_COUNT; i++) {
        history_close(&line->histories[i]);
    }
    editor_free(&line->editor);
    completion_free(&line->completion);
    texts_free(&line->watchable);
    lmsg_buffer_free(&line->before);
    lmsg_buffer_free(&line->settled);
    lmsg_buffer_free(&line->error);
    lmsg_buffer_free(&line->query);
    lmsg_buffer_free(&line->completed);
}

/* That of MEMORY_NONE stays empty. */
static history *history_of(prompt *line) {
    return &line->histories[prompt_kinds[line->kind].memory];
}

static void assign(lmsg_buffer *to, lmsg_slice text) {
    lmsg_buffer_clear(to);
    lmsg_buffer_append_slice(to, text);
}

void prompt_offer(console *self, prompt_kind which, lmsg_slice text) {
    prompt *line = &self->prompt;
    line->kind = which;
    line->searching = false;
    line->waiting_tab = 0;
    line->completion_holds = false;
    editor_start(&line->editor, text);
    assign(&line->before, text);
    assign(&line->settled, text);
    lmsg_buffer_clear(&line->error);
    completion_free(&line->completion);
    texts_free(&line->watchable);
    history_rewind(history_of(line));
}

void open_prompt(console *self, int32_t argument) {
    const prompt_traits *traits = &prompt_kinds[argument];
    prompt_offer(self, (prompt_kind)argument,
                 traits->initial ? traits->initial(self) : LMSG_SLICE(""));
    if (argument == PROMPT_WATCH) {
        watches_name_stored(&self->prompt.watchable, &self->store);
        self->prompt.completion.listed = true;
        games_refresh_catalogs(self);
    }
}

static void report_text(console *self, lmsg_slice text) {
    prompt *line = &self->prompt;
    if (!lmsg_slice_equals(text, lmsg_buffer_slice(&line->settled))) {
        assign(&line->settled, text);
        lmsg_buffer_clear(&line->error);
        if (prompt_kinds[line->kind].change) {
            prompt_kinds[line->kind].change(self, text);
        }
    }
}

void prompt_settle(console *self) {
    if (self->prompt.kind && !self->pasting) {
        report_text(self, editor_text(&self->prompt.editor));
        prompt_update_completion(self);
    }
}

static void search_history(prompt *line, bool again) {
    line->search_failed =
        !history_search(history_of(line), &line->editor, lmsg_buffer_slice(&line->query), again);
}

void prompt_type(console *self, lmsg_slice text) {
    prompt *line = &self->prompt;
    line->completion.cycling = false;
    if (line->searching) {
        lmsg_buffer_append_slice(&line->query, text);
        search_history(line, false);
    } else if (line->kind != PROMPT_FUNCTION_KEY) {
        editor_insert(&line->editor, text);
    }
}

void prompt_edit(console *self, int32_t argument) {
    prompt *line = &self->prompt;
    line->completion.cycling = false;
    if (line->searching && argument == EDIT_DELETE_LEFT) {
        const size_t shorter = line->query.length - (line->query.length > 0);
        line->query.length = lmsg_utf8_first(lmsg_buffer_slice(&line->query), shorter).length;
        history_return(history_of(line), &line->editor);
        search_history(line, false);
    } else {
        line->searching = false;
        editor_apply(&line->editor, (edit)argument);
    }
}

void prompt_browse(console *self, int32_t argument) {
    prompt *line = &self->prompt;
    if (line->completion.listed && line->completion.candidates.count > 1) {
        prompt_complete(self, argument);
    } else {
        line->searching = false;
        history_step(history_of(line), &line->editor, argument == BACKWARD);
    }
}

void prompt_search_history(console *self, [[maybe_unused]] int32_t argument) {
    prompt *line = &self->prompt;
    if (line->searching) {
        search_history(line, true);
    } else {
        line->searching = true;
        line->search_failed = false;
        completion_free(&line->completion);
        lmsg_buffer_clear(&line->query);
    }
}

void prompt_accept(console *self, [[maybe_unused]] int32_t argument) {
    prompt *line = &self->prompt;
    const prompt_traits *traits = &prompt_kinds[line->kind];
    const lmsg_slice text = editor_text(&line->editor);
    line->searching = false;
    report_text(self, text);
    if (line->error.length > 0 ||
        (traits->accept && !traits->accept(self, lmsg_slice_trim(text)))) {
        return;
    }
    if (traits->memory) {
        history_add(history_of(line), lmsg_slice_trim(text));
    }
    prompt_offer(self, line->kind == PROMPT_COMMAND ? PROMPT_COMMAND : PROMPT_NONE, LMSG_SLICE(""));
}

void prompt_cancel(console *self, [[maybe_unused]] int32_t argument) {
    prompt *line = &self->prompt;
    if (line->searching) {
        line->searching = false;
        history_return(history_of(line), &line->editor);
    } else {
        report_text(self, lmsg_buffer_slice(&line->before));
        prompt_offer(self, PROMPT_NONE, LMSG_SLICE(""));
    }
}

void prompt_interrupt(console *self, int32_t argument) {
    prompt *line = &self->prompt;
    if (line->searching || line->editor.text.length == 0) {
        prompt_cancel(self, argument);
    } else {
        editor_replace(&line->editor, 0, line->editor.text.length, LMSG_SLICE(""));
        completion_free(&line->completion);
        history_rewind(history_of(line));
    }
}
