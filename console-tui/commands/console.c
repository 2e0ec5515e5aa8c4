/* `msgcon` and `msgcon open`: the ways into the interactive console. */
#include "screen/console.h"
#include "commands/commands.h"
#include "run/run.h"

int command_console(const arguments *given) {
    if (given->game_count == 0 && run_has_piped_input(console_has_terminal())) {
        return command_pipe();
    }
    return console_run(&(console_options){.games = given->games, .game_count = given->game_count});
}

int command_open(const arguments *given) {
    return console_run(&(console_options){.files = (const char *const *)given->words,
                                          .file_count = given->word_count});
}
