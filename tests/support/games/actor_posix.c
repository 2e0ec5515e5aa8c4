/* A game that does what its arguments say, in order, with no frame in between:
 *
 *     log=N    logs "line 1" and so on, going on from the last number
 *     same=N   logs one and the same line N times
 *     listen   waits for a line on standard input
 *     stop     stops as at a breakpoint
 *     kill     dies with no warning */
#include <lmsg.h>

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

static long count_of(const char *action, const char *prefix) {
    const size_t length = strlen(prefix);
    return strncmp(action, prefix, length) == 0 ? strtol(action + length, nullptr, 10) : 0;
}

int main(int argc, char **argv) {
    lmsg_start(&(lmsg_config){.name = "actor"});
    long number = 0;
    for (int i = 1; i < argc; i++) {
        const char *action = argv[i];
        for (long left = count_of(action, "log="); left > 0; left--) {
            number++;
            LMSG_INFO("act", "line %ld", number);
        }
        for (long left = count_of(action, "same="); left > 0; left--) {
            LMSG_INFO("act", "again");
        }
        char line[16];
        if (strcmp(action, "listen") == 0 && !fgets(line, sizeof line, stdin)) {
            return 1;
        }
        if (strcmp(action, "stop") == 0) {
            raise(SIGSTOP);
        }
        if (strcmp(action, "kill") == 0) {
            raise(SIGKILL);
        }
    }
    lmsg_stop();
    return 0;
}
