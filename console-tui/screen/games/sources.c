/* The list of sources. */
#include "base/allocate.h"
#include "screen/actions.h"
#include "screen/games/games.h"
#include "screen/state.h"

enum {
    PACE_MS = 1000,
};

source *source_add(console *owner, const char *wanted) {
    source *added = owner->source_count < SOURCE_LIMIT ? lmsg_allocate(sizeof *added) : nullptr;
    if (!added) {
        console_say(owner, LEVEL_ERROR, "no room for another game or file");
        return nullptr;
    }
    added->console = owner;
    added->wanted = wanted ? lmsg_slice_copy(lmsg_slice_of(wanted)) : nullptr;
    added->lane.user = added;
    owner->sources[owner->source_count++] = added;
    return added;
}

static void free_source(source *self) {
    console *owner = self->console;
    size_t kept = 0;
    for (size_t i = 0; i < owner->source_count; i++) {
        owner->sources[kept] = owner->sources[i];
        kept += owner->sources[i] != self;
    }
    owner->source_count = kept;
    owner->sources[kept] = nullptr;
    owner->target = 0;
    prompt_forget_game(owner);
    client_close(self->client);
    if (self->reader) {
        file_reader_close(self->reader);
    }
    commands_free(self);
    catalog_free(&self->catalog);
    merge_free(&self->lane);
    lmsg_buffer_free(&self->completing_line);
    lmsg_free(self->wanted);
    lmsg_free(self);
}

void source_remove(source *self) {
    watch_list *watches = &self->console->watches;
    source_flush(self);
    if (source_is_live(self)) {
        lmsg_buffer notice = {};
        const client_game *game = client_current_game(self->client);
        lmsg_buffer_printf(&notice, "left %s %u", game->name, game->pid);
        games_note(self, NOTE_NOTICE, LEVEL_INFO, lmsg_buffer_slice(&notice));
        lmsg_buffer_free(&notice);
    }
    for (size_t i = watches->count; i-- > 0;) {
        if (watches->items[i]->origin == self->origin) {
            watches_remove(watches, i);
        }
    }
    free_source(self);
}

static bool is_in_use(const console *owner, const origin *which) {
    for (size_t i = 0; i < owner->source_count; i++) {
        if (owner->sources[i]->origin == which) {
            return true;
        }
    }
    return false;
}

bool source_name(source *self, const char *name) {
    kind_table *kinds = &self->console->store.kinds;
    uint32_t namesakes = 0;
    for (origin *each = kinds->origins; each && !self->origin; each = each->earlier) {
        if (strcmp(each->name, name) == 0) {
            namesakes++;
            self->origin = is_in_use(self->console, each) ? nullptr : each;
        }
    }
    if (!self->origin) {
        self->origin = kinds_add_origin(kinds, name);
        if (self->origin && namesakes > 0) {
            snprintf(self->origin->label, sizeof self->origin->label, "%.48s#%u", name,
                     namesakes + 1);
        }
    }
    return self->origin;
}

void games_open(console *self, const console_options *options) {
    if (options->file_count + options->game_count > SOURCE_LIMIT) {
        console_end(self, EXIT_USAGE, "the console takes at most 64 games and files");
    }
    for (size_t i = 0; i < options->file_count && !self->ending; i++) {
        file_open(self, options->files[i]);
    }
    for (size_t i = 0; i < options->game_count && !self->ending; i++) {
        live_open(self, options->games[i]);
    }
    if (options->file_count + options->game_count == 0) {
        live_open(self, nullptr);
    }
}

void games_close(console *self) {
    games_remember(self);
    while (self->source_count > 0) {
        free_source(self->sources[0]);
    }
}

static size_t place_among(const text_list *pids, const source *which) {
    char pid[16];
    snprintf(pid, sizeof pid, "%u", which->client ? client_current_game(which->client)->pid : 0);
    return texts_find(pids, lmsg_slice_of(pid));
}

void games_attach(console *self, const text_list *pids) {
    games_remember(self);
    for (size_t i = self->source_count; i-- > 0;) {
        if (place_among(pids, self->sources[i]) == pids->count) {
            source_remove(self->sources[i]);
        }
    }
    self->view_is_users &= self->source_count > 0;
    for (size_t i = 0; i < pids->count; i++) {
        bool attached = false;
        for (size_t other = 0; other < self->source_count; other++) {
            attached |= place_among(pids, self->sources[other]) == i;
        }
        if (!attached) {
            live_open(self, pids->items[i].data);
        }
    }
}

/* The frame rate is read off the records' own times, so a backlog does not distort it. */
static void measure_pace(source *self, uint64_t now_ms) {
    const pace before = self->pace;
    pace now = {.since_ms = now_ms, .lines = self->lines, .frame = self->frame};
    lmsg_record_time((lmsg_slice){self->time, sizeof self->time}, &now.unix_us);
    if (before.unix_us > 0) {
        now.lines_per_second =
            (double)(now.lines - before.lines) * 1e3 / (double)(now_ms - before.since_ms);
    }
    if (before.unix_us > 0 && now.frame > before.frame && now.unix_us > before.unix_us) {
        now.frames_per_second =
            (double)(now.frame - before.frame) * 1e6 / (double)(now.unix_us - before.unix_us);
    }
    self->pace = now;
    if (now.lines_per_second > 0 || before.lines_per_second > 0) {
        console_redraw(self->console, false);
    }
}

static void follow_the_callers_games(console *self) {
    text_list games = {};
    if (self->options->new_games && self->options->new_games(self->options->user, &games)) {
        games_attach(self, &games);
    }
    texts_free(&games);
}

void games_tick(console *self) {
    follow_the_callers_games(self);
    const uint64_t now_ms = uv_now(&self->loop);
    for (size_t i = 0; i < self->source_count; i++) {
        source *each = self->sources[i];
        if (each->reader) {
            console_wake(self);
        } else if (each->client) {
            if (now_ms - each->pace.since_ms >= PACE_MS) {
                measure_pace(each, now_ms);
            }
            if (each->commands) {
                commands_flush(each);
                console_redraw(self, false);
            }
            games_poll_variables(each);
        }
    }
    games_remember(self);
}

source *games_current(const console *self) {
    return self->sources[self->target < self->source_count ? self->target : 0];
}

bool games_is_target(const console *self, const source *which) {
    return self->target >= self->source_count || self->sources[self->target] == which;
}

void cycle_target(console *self, [[maybe_unused]] int32_t argument) {
    if (self->source_count < 2) {
        console_say(self, LEVEL_INFO, "there is only one game; p picks more");
        return;
    }
    self->target = (self->target + 1) % (self->source_count + 1);
    prompt_forget_game(self);
    games_refresh_catalogs(self);
}
