/* A program that knows nothing of libmsg and never flushes, for `msgcon run`. As Quake does, it
 * takes whatever one read gives it for one command. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *after(const char *line, const char *start) {
    return strncmp(line, start, strlen(start)) == 0 ? line + strlen(start) : nullptr;
}

static void obey(const char *line) {
    const char *rest;
    if ((rest = after(line, "echo "))) {
        printf("%s \n", rest);
    } else if ((rest = after(line, "part "))) {
        printf("%s", rest);
    } else if ((rest = after(line, "quit "))) {
        printf("bye");
        exit((int)strtol(rest, nullptr, 10));
    } else if (after(line, "ask")) {
        char answer[256];
        printf("swallowed %d\n", read(STDIN_FILENO, answer, sizeof answer) > 0);
    } else if (after(line, "crash")) {
        printf("the last line\n");
        signal(SIGSEGV, SIG_DFL);
        raise(SIGSEGV);
    } else {
        printf("got <%s>\n", line);
    }
}

/* With an argument it splits what it reads into lines instead. */
int main(int argc, [[maybe_unused]] char **argv) {
    printf("ready; input is %s\n", isatty(STDIN_FILENO) ? "a terminal" : "a pipe");
    char text[256];
    for (ssize_t length; (length = read(STDIN_FILENO, text, sizeof text)) > 0;) {
        text[length - 1] = '\0';
        for (char *line = strtok(text, argc > 1 ? "\n" : ""); line; line = strtok(nullptr, "\n")) {
            obey(line);
        }
    }
    return 0;
}
