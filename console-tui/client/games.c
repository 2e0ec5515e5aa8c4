/* Choosing among the games in the runtime folder. */
#include "client/games.h"

#include "base/suggest.h"
#include "system/system.h"
#include "wire/address.h"

#include <errno.h>
#include <inttypes.h>

bool games_list(lmsg_games *games, lmsg_buffer *folder, lmsg_buffer *error) {
    const size_t clean_length = error->length;
    int failure = lmsg_runtime_folder(nullptr, false, folder, error);
    if (failure == 0) {
        failure = lmsg_games_find(lmsg_buffer_text(folder), games);
        if (failure != 0) {
            lmsg_buffer_printf(error, "cannot read %s: %s", folder->data, strerror(failure));
        }
    }
    if (failure == ENOENT) {
        error->length = clean_length;
        games->count = 0;
    }
    return failure == 0 || failure == ENOENT;
}

bool games_is_address(const char *game) {
    return game && lmsg_address_has_scheme(lmsg_slice_of(game));
}

bool games_check(const char *game, lmsg_buffer *error) {
    if (games_is_address(game)) {
        lmsg_address address;
        return lmsg_address_parse(lmsg_slice_of(game), &address, error);
    }
    if (game && (game[0] == '\0' || strpbrk(game, "/\\:"))) {
        lmsg_buffer_printf(error,
                           "\"%s\" is no game's name, pid or address; an address is unix:PATH, "
                           "pipe:NAME, fifo:PATH or tcp:HOST:PORT",
                           game);
        return false;
    }
    return true;
}

static bool has_pid(const lmsg_game *game, const char *wanted) {
    uint64_t pid;
    return lmsg_slice_to_u64(lmsg_slice_of(wanted), &pid) && pid == game->pid;
}

static bool fits(const games_wish *wish, const lmsg_game *game) {
    if (wish->next_run && game->started_unix_ns < wish->since_unix_ns) {
        return false;
    }
    return !wish->game || has_pid(game, wish->game) || strcmp(wish->game, game->address) == 0 ||
           lmsg_slice_equals_blind(lmsg_slice_of(wish->game), lmsg_slice_of(game->name));
}

/* Appends "NAME PID, NAME PID" for the live games that fit. */
static void append_live(lmsg_buffer *out, const lmsg_games *games, const games_wish *wish) {
    const char *separator = "";
    for (size_t i = 0; i < games->count; i++) {
        const lmsg_game *game = &games->items[i];
        if (lmsg_game_state_is_live(game->state) && fits(wish, game)) {
            lmsg_buffer_printf(out, "%s%s %" PRIu32, separator, game->name, game->pid);
            separator = ", ";
        }
    }
}

static void explain_none(lmsg_buffer *out, const lmsg_games *games, const games_wish *wish,
                         const char *folder) {
    const lmsg_game *dead = nullptr;
    bool others = false;
    lmsg_suggestion suggestion = {.typed = lmsg_slice_of(wish->game)};
    for (size_t i = 0; i < games->count; i++) {
        const lmsg_game *game = &games->items[i];
        if (lmsg_game_state_is_live(game->state)) {
            lmsg_suggestion_consider(&suggestion, lmsg_slice_of(game->name));
            others = true;
        } else if (fits(wish, game)) {
            dead = game;
        }
    }
    if (wish->game) {
        lmsg_buffer_printf(out, "no game \"%s\" is running (looked in %s)", wish->game, folder);
    } else {
        lmsg_buffer_printf(out, "no game is running (looked in %s)", folder);
    }
    if (dead) {
        lmsg_buffer_printf(
            out, "; %s %" PRIu32 " %s, and `msgcon dump -g %" PRIu32 "` prints its last lines",
            dead->name, dead->pid, lmsg_game_state_name(dead->state), dead->pid);
    } else if (others && !lmsg_suggestion_append(&suggestion, out)) {
        lmsg_buffer_append_text(out, "; these are: ");
        append_live(out, games, &(games_wish){});
    }
}

/* The list is in order of start, so a missed run is taken before the run that replaced it. */
static const lmsg_game *pick(const lmsg_games *games, const games_wish *wish, size_t *live_count) {
    const lmsg_game *live = nullptr;
    const lmsg_game *dead = nullptr;
    for (size_t i = 0; i < games->count; i++) {
        const lmsg_game *game = &games->items[i];
        if (!fits(wish, game)) {
            continue;
        }
        const bool missed = wish->dead == GAMES_MISSED_DEAD;
        if (lmsg_game_state_is_live(game->state)) {
            live = live ? live : game;
            ++*live_count;
        } else if (missed && !live && game->started_unix_ns >= wish->since_unix_ns) {
            return game;
        } else if (wish->dead == GAMES_NEWEST_DEAD || (missed && has_pid(game, wish->game))) {
            dead = game;
        }
    }
    if (*live_count > 1 && !wish->next_run) {
        return nullptr;
    }
    return live ? live : dead;
}

games_verdict games_choose(const games_wish *wish, lmsg_game *chosen, lmsg_buffer *error) {
    lmsg_games games = {};
    lmsg_buffer folder = {};
    games_verdict verdict = GAMES_UNREADABLE;
    if (games_list(&games, &folder, error)) {
        size_t live_count = 0;
        const lmsg_game *game = pick(&games, wish, &live_count);
        if (game) {
            *chosen = *game;
            verdict = GAMES_CHOSEN;
        } else if (live_count > 0) {
            lmsg_buffer_append_text(error, "several games are running (");
            append_live(error, &games, wish);
            lmsg_buffer_append_text(error, "); choose one with -g NAME or -g PID");
            verdict = GAMES_SEVERAL;
        } else {
            explain_none(error, &games, wish, lmsg_buffer_text(&folder));
            verdict = GAMES_NONE;
        }
    }
    lmsg_games_free(&games);
    lmsg_buffer_free(&folder);
    return verdict;
}

bool games_find_recorder(const char *game, lmsg_buffer *path, lmsg_buffer *error) {
    lmsg_game chosen;
    const games_wish wish = {.game = game, .dead = GAMES_NEWEST_DEAD};
    if (games_choose(&wish, &chosen, error) != GAMES_CHOSEN) {
        return false;
    }
    lmsg_buffer_append_text(path, chosen.recorder);
    return true;
}
