/* engine-stub: a small headless game that shows how to embed libmsg. */
#include "core/engine.h"

#include <lmsg.h>
#include <stdio.h>

int main(int argc, char **argv) {
    struct options options;
    if (!options_parse(&options, argc, argv)) {
        fputs(options_usage, stderr);
        return 2;
    }
    if (options.help) {
        fputs(options_usage, stdout);
        return 0;
    }

    /* Everything is registered before a console can connect, so none finds a command missing. */
    struct engine engine;
    struct problem problem;
    engine_init(&engine, &options);
    bool started = engine_start(&engine, &problem);
    if (started) {
        const int error = lmsg_start(&(lmsg_config){.name = options.name});
        started = !error || refuse(&problem, "cannot start libmsg: %s", lmsg_error_text(error));
    }
    if (started) {
        engine_run(&engine);
    } else {
        fprintf(stderr, "engine-stub: %s\n", problem.text);
    }
    engine_stop(&engine);
    lmsg_stop();
    return started ? 0 : 1;
}
