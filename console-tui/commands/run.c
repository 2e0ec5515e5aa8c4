/* `msgcon run` and `program | msgcon`. */
#include "run/run.h"
#include "commands/commands.h"
#include "screen/console.h"

static bool new_games(void *user, text_list *games) {
    run_view *shown = user;
    if (!shown->update(shown)) {
        return false;
    }
    texts_add(games, lmsg_slice_of(shown->games.game));
    if (shown->games.output[0] != '\0') {
        texts_add(games, lmsg_slice_of(shown->games.output));
    }
    return true;
}

static int view(run_view *shown) {
    const run_games first = shown->games;
    return console_run(&(console_options){
        .games = (const char *[]){first.game, first.output},
        .game_count = first.output[0] != '\0' ? 2 : 1,
        .new_games = new_games,
        .user = shown,
    });
}

static int run(char *const *words, const char *name, const char *profile_name) {
    run_profile profile;
    lmsg_buffer error = {};
    int status;
    if (profile_load(&profile, profile_name, &error)) {
        status = run_program(&(run_options){
            .words = words,
            .name = name,
            .profile = &profile,
            .view = console_has_terminal() ? view : nullptr,
            .complain = status_note,
        });
    } else {
        status = status_fail(STATUS_USAGE, "%s", lmsg_buffer_text(&error));
    }
    profile_free(&profile);
    lmsg_buffer_free(&error);
    return status;
}

int command_run(const arguments *given) {
    return run(given->words, given->name, given->profile);
}

int command_pipe(void) {
    return run(nullptr, nullptr, nullptr);
}
