/* A source that is a game: what the client reports, turned into lines. */
#include "screen/actions.h"
#include "screen/games/games.h"
#include "screen/state.h"
#include "wire/rpc.h"

static void give_up(source *self, client_state state, const char *message) {
    console *owner = self->console;
    if (state == CLIENT_AMBIGUOUS) {
        self->state = state;
        if (owner->focus != CONTEXT_GAMES) {
            focus_toggle(owner, CONTEXT_GAMES);
        }
    } else if (self->origin) {
        source_take_state(self, state, message);
    } else if (state == CLIENT_BAD_GAME || owner->store.end_line == 0) {
        console_end(owner, state == CLIENT_BAD_GAME ? EXIT_USAGE : EXIT_NO_GAME, message);
    } else {
        self->state = state;
        console_say(owner, LEVEL_ERROR, "%s", message);
    }
}

static void on_state(client *from, client_state state, const char *message) {
    source *self = client_user(from);
    const char *name = client_current_game(from)->name;
    self->lane.state = client_state_is_over(state) ? LANE_ENDED : LANE_LIVE;
    if (state >= CLIENT_NOT_FOUND) {
        give_up(self, state, message);
    } else if (state != CLIENT_WAITING) {
        if (!self->origin && source_name(self, *name ? name : "game")) {
            games_recall(self);
        }
        self->describe_after_ms = 0;
        source_take_state(self, state, message);
        prompt_forget_game(self->console);
    }
    console_redraw(self->console, true);
}

static void on_lines(client *from, lmsg_slice lines) {
    source_take(client_user(from), lines);
}

static void on_gap(client *from, client_gap gap) {
    lmsg_buffer line = {};
    lmsg_rpc_write_gap(&line, (lmsg_rpc_gap){gap.from, gap.count, gap.aged_out});
    source_take(client_user(from), lmsg_buffer_slice(&line));
    lmsg_buffer_free(&line);
}

source *live_open(console *owner, const char *game) {
    source *added = source_add(owner, game);
    if (added) {
        const client_settings wanted = {.game = game,
                                        .wait = true,
                                        .reconnect = true,
                                        .records = CLIENT_ALL_RECORDS,
                                        .on_state = on_state,
                                        .on_lines = on_lines,
                                        .on_gap = on_gap,
                                        .user = added};
        added->client = client_open(&owner->loop, &wanted);
    }
    return added;
}
