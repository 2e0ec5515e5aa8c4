/* What takes lines out of the log: to an editor, the clipboard, the command line or a file. */
#include "model/source_file.h"
#include "print/print.h"
#include "screen/actions.h"
#include "screen/games/games.h"
#include "screen/panes/panes.h"
#include "screen/state.h"
#include "system/system.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    EDITOR_WORDS = 32,
    FIND_NS = 1000 * 1000 * 1000,
};

static const kind *chosen_record(console *self, lmsg_record *record) {
    const kind *of = log_current_record(self, record);
    if (!of) {
        console_say(self, LEVEL_INFO, "no line is selected");
    }
    return of;
}

static const char *editor_command(void) {
    const char *visual = getenv("VISUAL");
    const char *chosen = visual && *visual ? visual : getenv("EDITOR");
    return chosen && *chosen ? chosen : "vi";
}

/* The path starts with a folder, so an editor cannot take it for an option. */
static void start_editor(console *self, const char *path, uint64_t line) {
    lmsg_words words = {};
    size_t position = 0;
    int error = UV_EINVAL;
    if (lmsg_words_read(&words, lmsg_slice_of(editor_command()), &position) == LMSG_WORDS_OK &&
        words.count > 0 && words.count <= EDITOR_WORDS) {
        char place[24];
        snprintf(place, sizeof place, "+%" PRIu64, line);
        const char *arguments[EDITOR_WORDS + 3] = {};
        for (size_t i = 0; i < words.count; i++) {
            arguments[i] = words.items[i].text.data;
        }
        arguments[words.count] = place;
        arguments[words.count + 1] = path;
        terminal_leave();
        error = tty_lend(self->tty, (char **)(uintptr_t)arguments);
    }
    self->lent = !error;
    if (error) {
        terminal_enter();
        console_say(self, LEVEL_ERROR, "cannot run %s: %s; set EDITOR", editor_command(),
                    uv_strerror(error));
    }
    lmsg_words_free(&words);
}

static bool find_source(console *self, lmsg_slice name, lmsg_buffer *path) {
    text_list folders = {};
    lmsg_slice typed;
    for (size_t at = 0; settings_next(&self->config, (settings_key){{"sources"}}, &at, &typed);) {
        lmsg_buffer_clear(path);
        user_path_expand(typed, path);
        texts_add(&folders, lmsg_buffer_slice(path));
    }
    texts_add(&folders, LMSG_SLICE("."));
    return source_file_find(&folders, name, lmsg_clock_steady_ns() + FIND_NS, path);
}

void record_open_source(console *self, [[maybe_unused]] int32_t argument) {
    lmsg_record record;
    lmsg_buffer name = {};
    lmsg_buffer path = {};
    uint64_t line;
    if (!chosen_record(self, &record)) {
        return;
    }
    if (!source_file_parse(record.source, &name, &line)) {
        console_say(self, LEVEL_INFO, "this line names no source");
    } else if (!find_source(self, lmsg_buffer_slice(&name), &path)) {
        console_say(self, LEVEL_WARN, "no %s below this folder; add `sources FOLDER` to %s",
                    lmsg_buffer_text(&name), lmsg_buffer_text(&self->config.path));
    } else {
        start_editor(self, lmsg_buffer_text(&path), line);
    }
    lmsg_buffer_free(&name);
    lmsg_buffer_free(&path);
}

void record_copy(console *self, [[maybe_unused]] int32_t argument) {
    lmsg_record record;
    const kind *of = chosen_record(self, &record);
    if (of) {
        lmsg_buffer line = {};
        if (of->role == ROLE_RECORD) {
            print_record_text(&line, &record);
        } else {
            safe_append(&line, record_text(of, &record, &self->scratch));
        }
        terminal_copy(lmsg_slice_trim(lmsg_buffer_slice(&line)));
        lmsg_buffer_free(&line);
        console_say(self, LEVEL_INFO, "copied the line");
    }
}

void record_resend(console *self, [[maybe_unused]] int32_t argument) {
    lmsg_record record;
    const kind *of = chosen_record(self, &record);
    if (!of) {
        return;
    }
    if (of->role > ROLE_OWN_COMMAND || lmsg_record_is_log(&record)) {
        console_say(self, LEVEL_INFO, "only a typed message or a command can be sent again");
        return;
    }
    lmsg_buffer line = {};
    lmsg_buffer_append_text(&line, of->role == ROLE_RECORD ? "send " : "");
    lmsg_buffer_append_slice(&line, record_text(of, &record, &self->scratch));
    for (size_t i = 0; i < self->source_count; i++) {
        self->target = self->sources[i]->origin == of->origin ? i : self->target;
    }
    prompt_offer(self, PROMPT_COMMAND, lmsg_buffer_slice(&line));
    lmsg_buffer_free(&line);
}

static void report_export_failure(console *self) {
    const export_job *job = &self->export;
    console_say(self, LEVEL_ERROR, "cannot save %.*s: %s",
                LMSG_SLICE_ARGUMENTS(lmsg_buffer_slice(&job->path)),
                job->error == UV_ECANCELED ? "the view changed meanwhile, so the file is incomplete"
                                           : uv_strerror(job->error));
}

bool log_start_export(console *self, lmsg_slice path) {
    const origin *only = self->store.kinds.origins;
    if (self->export.active) {
        console_say(self, LEVEL_WARN, "another file is still being saved");
        return false;
    }
    if (!export_start(&self->export, &self->view, path,
                      only && !only->earlier ? only->name : "merged")) {
        report_export_failure(self);
        return false;
    }
    console_wake(self);
    return true;
}

bool log_continue_export(console *self) {
    export_job *job = &self->export;
    if (!job->active || export_continue(job, &self->view, console_deadline())) {
        return job->active;
    }
    if (job->error) {
        report_export_failure(self);
    } else {
        console_say(self, LEVEL_INFO, "saved %s %s as %s", count_in_full(job->written).text,
                    job->written == 1 ? "line" : "lines", lmsg_buffer_text(&job->path));
    }
    return false;
}
