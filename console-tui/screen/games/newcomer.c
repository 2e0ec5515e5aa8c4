/* Notices a game that starts while the console is attached to another. */
#include "client/games.h"
#include "screen/games/games.h"
#include "screen/state.h"

enum {
    LOOK_MS = 1000
};

static bool has_attached(const console *self) {
    for (size_t i = 0; i < self->source_count; i++) {
        if (self->sources[i]->client && self->sources[i]->origin) {
            return true;
        }
    }
    return false;
}

/* Whether a source has the game, or waits for one of its name. */
static bool is_expected(const console *self, const lmsg_game *game) {
    for (size_t i = 0; i < self->source_count; i++) {
        const source *each = self->sources[i];
        const lmsg_slice name = lmsg_slice_of(each->origin ? each->origin->name : each->wanted);
        if (each->client &&
            (client_current_game(each->client)->pid == game->pid ||
             (!source_is_live(each) && lmsg_slice_equals_blind(name, lmsg_slice_of(game->name))))) {
            return true;
        }
    }
    return false;
}

void games_look_for_newcomer(console *self) {
    newcomer *latest = &self->newcomer;
    if (uv_now(&self->loop) < latest->next_look_ms || !has_attached(self)) {
        return;
    }
    latest->next_look_ms = uv_now(&self->loop) + LOOK_MS;
    const uint32_t before = latest->pid;
    latest->pid = 0;
    lmsg_games games = {};
    lmsg_buffer folder = {};
    lmsg_buffer_clear(&self->scratch);
    const bool listed = games_list(&games, &folder, &self->scratch);
    for (size_t i = 0; listed && i < games.count; i++) {
        const lmsg_game *game = &games.items[i];
        if (lmsg_game_state_is_live(game->state) && game->started_unix_ns > latest->since_unix_ns &&
            !is_expected(self, game)) {
            latest->pid = game->pid;
            memcpy(latest->name, game->name, sizeof latest->name);
        }
    }
    lmsg_buffer_free(&folder);
    lmsg_games_free(&games);
    if (latest->pid != before) {
        console_redraw(self, true);
    }
}
