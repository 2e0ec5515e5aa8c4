/* Each game's last level, filter and watches. With several games, the level and the filter are the
 * first one's. Files have none. */
#include "screen/games/games.h"
#include "screen/panes/panes.h"
#include "screen/state.h"

static settings_key key_of(const source *game, const char *what) {
    return (settings_key){{"game", game->origin->name, what}};
}

void games_recall(source *attached) {
    console *self = attached->console;
    settings *file = &self->games_file;
    if (attached == self->sources[0] && !self->view_is_users) {
        const lmsg_slice level = settings_get(file, key_of(attached, "level"));
        self->view.level = LEVEL_INFO;
        if (level.length > 0 && !lmsg_level_parse(level, &self->view.level)) {
            console_say(self, LEVEL_WARN, "the saved level is not used: \"%.*s\" is no level",
                        LMSG_SLICE_ARGUMENTS(level));
        }
        view_changed(&self->view);
        filter_error error;
        if (log_set_filter(self, settings_get(file, key_of(attached, "filter")), &error)) {
            self->log.filter_is_recalled = true;
        } else {
            console_say(self, LEVEL_WARN, "the saved filter is not used: %s", error.message);
        }
    }
    lmsg_slice name;
    for (size_t at = 0; settings_next(file, key_of(attached, "watch"), &at, &name);) {
        if (watches_find(&self->watches, attached->origin, name) == self->watches.count) {
            watches_add(&self->watches, &self->store, attached->origin, name);
        }
    }
}

static void remember_game(console *self, const source *game) {
    settings *file = &self->games_file;
    if (game == self->sources[0] && self->view_is_users) {
        const lmsg_slice level = lmsg_slice_of(lmsg_level_name(self->view.level));
        const lmsg_slice chosen = lmsg_buffer_slice(
            self->prompt.kind == PROMPT_FILTER ? &self->prompt.before : &self->log.filter_text);
        settings_set(file, key_of(game, "level"), &level, 1);
        settings_set(file, key_of(game, "filter"), &chosen, chosen.length > 0);
    }
    lmsg_slice names[WATCH_LIMIT];
    size_t count = 0;
    for (size_t i = 0; i < self->watches.count; i++) {
        if (self->watches.items[i]->origin == game->origin) {
            names[count++] = self->watches.items[i]->name;
        }
    }
    settings_set(file, key_of(game, "watch"), names, count);
}

void games_remember(console *self) {
    for (size_t i = self->source_count; self->has_unsaved_state && i-- > 0;) {
        if (self->sources[i]->client && self->sources[i]->origin) {
            remember_game(self, self->sources[i]);
        }
    }
    self->has_unsaved_state = false;
}
