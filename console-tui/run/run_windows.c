/* Windows has no ptys of the kind that `msgcon run` needs. */
#include "run/run.h"

int run_program(const run_options *options) {
    options->complain("run needs Linux or another POSIX system; `msgcon open` reads a text log");
    return RUN_CANNOT_HOST;
}

bool run_has_piped_input([[maybe_unused]] bool has_terminal) {
    return false;
}
