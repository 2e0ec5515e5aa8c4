/* A game that calls lmsg_frame without a pause, with as many names as its argument asks for: half
 * of them variables and half commands. It prints a line once it listens. */
#include <lmsg.h>

#include <stdio.h>
#include <stdlib.h>

static void do_nothing(lmsg_call *, void *) {
}

int main(int argc, char **argv) {
    static float values[100000];
    const size_t pairs = argc > 1 ? strtoul(argv[1], nullptr, 10) / 2 : 0;
    for (size_t i = 0; i < pairs && i < sizeof values / sizeof *values; i++) {
        char name[64];
        snprintf(name, sizeof name, "system%zu.setting%zu", i * 7919 % 97, i);
        LMSG_BIND(name, values[i], "-50..50", "one of many variables");
        snprintf(name, sizeof name, "system%zu.action%zu", i * 7919 % 97, i);
        lmsg_add_command(name, "[count:int]", "one of many commands", do_nothing, nullptr, nullptr);
    }
    if (lmsg_start(&(lmsg_config){.name = "commands"}) != 0 || puts("ready") < 0 ||
        fflush(stdout)) {
        return 1;
    }
    for (;;) {
        lmsg_frame();
    }
}
