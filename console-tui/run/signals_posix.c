/* Signals as bytes on a pipe. */
#include "run/signals.h"

#include "run/program.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

/* A signal handler can be given nothing else. */
static int ends[2] = {-1, -1};

static void note(int number) {
    const int saved = errno;
    const char byte = (char)number;
    if (write(ends[1], &byte, 1) < 0) {
        errno = saved; /* the pipe is full, so the loop will wake anyway */
    }
}

static void replace_action(int number, void (*from)(int), void (*to)(int)) {
    struct sigaction action;
    if (sigaction(number, nullptr, &action) == 0 && action.sa_handler == from) {
        action = (struct sigaction){.sa_flags = SA_RESTART};
        action.sa_handler = to;
        sigaction(number, &action, nullptr);
    }
}

int signals_catch(const int *numbers, size_t count) {
    if (!program_pipe(ends) || fcntl(ends[0], F_SETFL, O_NONBLOCK) != 0 ||
        fcntl(ends[1], F_SETFL, O_NONBLOCK) != 0) {
        return -1;
    }
    for (size_t i = 0; i < count; i++) {
        replace_action(numbers[i], SIG_DFL, note);
    }
    return ends[0];
}

void signals_wake(void *) {
    note(0);
}

void signals_release(const int *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        replace_action(numbers[i], note, SIG_DFL);
    }
}
