/* `msgcon run` and `program | msgcon`. */
#include "run/run.h"
#include "commands/commands.h"
#include "screen/console.h"

static int view(const char *pid) {
    return console_run(&(console_options){.games = &pid, .game_count = 1});
}

static int run(char *const *words, const char *name, const char *profile_name) {
    run_profile profile;
    lmsg_buffer error = {0};
    int status;
    if (profile_load(&profile, profile_name, &error)) {
        status = run_program(&(run_options){
            .words = words,
            .name = name,
            .profile = &profile,
            .view = console_has_terminal() ? view : NULL,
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
    return run(NULL, NULL, NULL);
}
