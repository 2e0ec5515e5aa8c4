/* `msgcon list`: the games in the runtime folder. */
#include "client/games.h"
#include "commands/commands.h"
#include "commands/output.h"

#include <inttypes.h>
#include <time.h>

enum {
    TIME_ROOM = 32
};

static void write_start(const lmsg_game *game, bool is_local, char text[TIME_ROOM]) {
    const time_t seconds = (time_t)(game->started_unix_ns / 1000000000);
    const struct tm *parts = is_local ? localtime(&seconds) : gmtime(&seconds);
    if (!parts ||
        !strftime(text, TIME_ROOM, is_local ? "%Y-%m-%d %H:%M:%S" : "%Y-%m-%dT%H:%M:%SZ", parts)) {
        text[0] = '\0';
    }
}

static void write_objects(const lmsg_games *games, lmsg_buffer *out) {
    for (size_t i = 0; i < games->count; i++) {
        const lmsg_game *game = &games->items[i];
        char started[TIME_ROOM];
        write_start(game, false, started);
        lmsg_buffer_append_char(out, '{');
        lmsg_json_put_string(out, "name", lmsg_slice_of(game->name));
        lmsg_json_put_u64(out, "pid", game->pid);
        lmsg_json_put_string(out, "state", lmsg_slice_of(lmsg_game_state_name(game->state)));
        lmsg_json_put_string(out, "started", lmsg_slice_of(started));
        lmsg_json_put_string(out, "run", lmsg_slice_of(game->run));
        lmsg_json_put_string(out, "address", lmsg_slice_of(game->address));
        lmsg_json_put_string(out, "recorder", lmsg_slice_of(game->recorder));
        lmsg_buffer_append_text(out, "}\n");
    }
}

static void write_table(const lmsg_games *games, lmsg_buffer *out) {
    int width = sizeof "NAME" - 1;
    for (size_t i = 0; i < games->count; i++) {
        width = LMSG_MAX(width, (int)strlen(games->items[i].name));
    }
    lmsg_buffer_printf(out, "%-*s  %7s  %-7s  %s\n", width, "NAME", "PID", "STATE", "STARTED");
    for (size_t i = 0; i < games->count; i++) {
        const lmsg_game *game = &games->items[i];
        char started[TIME_ROOM];
        write_start(game, true, started);
        lmsg_buffer_printf(out, "%-*s  %7" PRIu32 "  %-7s  %s\n", width, game->name, game->pid,
                           lmsg_game_state_name(game->state), started);
    }
}

int command_list(const arguments *given) {
    lmsg_games games = {};
    lmsg_buffer folder = {};
    lmsg_buffer text = {};
    int status = STATUS_DONE;
    if (!games_list(&games, &folder, &text)) {
        status = status_fail(STATUS_NO_GAME, "%s", lmsg_buffer_text(&text));
    } else if (games.count > 0) {
        (given->json ? write_objects : write_table)(&games, &text);
        output_take(&text);
    } else if (!given->json) {
        status_note("no games in %s", lmsg_buffer_text(&folder));
    }
    lmsg_games_free(&games);
    lmsg_buffer_free(&folder);
    lmsg_buffer_free(&text);
    return status;
}
