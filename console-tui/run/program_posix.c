/* Starting the program, and making sure that it does not outlive msgcon. */
#include "run/program.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

enum {
    OURS,   /* a pty's master, or where a pipe to the program is written */
    THEIRS, /* the other end */
    PTY_ROWS = 50,
    PTY_COLUMNS = 200, /* wide, so that programs do not wrap or cut their lines */
};

static void close_if_open(int descriptor) {
    if (descriptor >= 0) {
        close(descriptor);
    }
}

bool program_pipe(int ends[2]) {
    return pipe(ends) == 0 && fcntl(ends[0], F_SETFD, FD_CLOEXEC) == 0 &&
           fcntl(ends[1], F_SETFD, FD_CLOEXEC) == 0;
}

/* A raw one, which neither echoes nor changes what passes. */
static bool open_pty(int ends[2]) {
    struct termios mode;
    const char *name = nullptr;
    ends[OURS] = posix_openpt(O_RDWR | O_NOCTTY);
    if (ends[OURS] < 0 || fcntl(ends[OURS], F_SETFD, FD_CLOEXEC) != 0 || grantpt(ends[OURS]) != 0 ||
        unlockpt(ends[OURS]) != 0 || !(name = ptsname(ends[OURS])) ||
        (ends[THEIRS] = open(name, O_RDWR | O_NOCTTY | O_CLOEXEC)) < 0 ||
        tcgetattr(ends[THEIRS], &mode) != 0) {
        return false;
    }
    cfmakeraw(&mode);
    const struct winsize size = {.ws_row = PTY_ROWS, .ws_col = PTY_COLUMNS};
    return tcsetattr(ends[THEIRS], TCSANOW, &mode) == 0 &&
           ioctl(ends[THEIRS], TIOCSWINSZ, &size) == 0;
}

static bool open_input_pipe(int ends[2]) {
    int made[2] = {-1, -1};
    const bool opened = program_pipe(made);
    ends[THEIRS] = made[0];
    ends[OURS] = made[1];
    return opened;
}

[[noreturn]] static void become_program(char *const *words, int output, int input, int report) {
    signal(SIGPIPE, SIG_DFL);
    if (setsid() >= 0 && ioctl(output, TIOCSCTTY, 0) == 0 && dup2(input, STDIN_FILENO) >= 0 &&
        dup2(output, STDOUT_FILENO) >= 0 && dup2(output, STDERR_FILENO) >= 0) {
        execvp(words[0], words);
    }
    const int error = errno;
    _exit(write(report, &error, sizeof error) > 0 ? EXIT_FAILURE : 2);
}

/* A pipe that closes on exec tells success from failure. */
static int spawn(program *self, char *const *words, int output, int input) {
    int report[2] = {-1, -1};
    int error = 0;
    if (!program_pipe(report) || (self->pid = fork()) < 0) {
        error = errno;
    } else if (self->pid == 0) {
        become_program(words, output, input, report[1]);
    }
    close_if_open(report[1]);
    while (self->pid > 0 && read(report[0], &error, sizeof error) < 0 && errno == EINTR) {
    }
    close_if_open(report[0]);
    return error;
}

/* Nothing that runs in this process can answer SIGKILL, so another waits for its pipe to close. */
static int post_guard(program *self) {
    int line[2] = {-1, -1};
    const int error = !program_pipe(line) || (self->guard = fork()) < 0 ? errno : 0;
    if (error == 0 && self->guard == 0) {
        const int unwanted[] = {line[1],      self->output,  self->input,
                                STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO};
        for (size_t i = 0; i < sizeof unwanted / sizeof unwanted[0]; i++) {
            close(unwanted[i]);
        }
        sigset_t all;
        sigfillset(&all);
        sigprocmask(SIG_BLOCK, &all, nullptr);
        setsid();
        char nothing;
        if (read(line[0], &nothing, 1) == 0) {
            program_signal(self, SIGKILL);
        }
        _exit(EXIT_SUCCESS);
    }
    close_if_open(line[0]);
    self->guard_line = line[1];
    return error;
}

int program_start(program *self, char *const *words, bool input_is_pty) {
    int output[2] = {-1, -1};
    int input[2] = {-1, -1};
    *self = (program){.pid = -1, .guard = -1, .guard_line = -1};
    const bool opened = open_pty(output) && (input_is_pty ? open_pty : open_input_pipe)(input) &&
                        fcntl(output[OURS], F_SETFL, O_NONBLOCK) == 0 &&
                        fcntl(input[OURS], F_SETFL, O_NONBLOCK) == 0;
    int error = opened ? spawn(self, words, output[THEIRS], input[THEIRS]) : errno;
    close_if_open(output[THEIRS]);
    close_if_open(input_is_pty ? -1 : input[THEIRS]);
    self->output = output[OURS];
    self->input = input[OURS];
    self->unread = input[input_is_pty ? THEIRS : OURS];
    error = error ? error : post_guard(self);
    if (error != 0) {
        program_end(self);
    }
    return error;
}

void program_signal(const program *self, int number) {
    if (self->pid > 0) {
        kill(-self->pid, number);
    }
}

bool program_has_ended(const program *self) {
    siginfo_t news = {};
    return waitid(P_PID, (id_t)self->pid, &news, WEXITED | WNOHANG | WNOWAIT) != 0 ||
           news.si_pid != 0;
}

static int reap(pid_t pid) {
    int status = 0;
    while (pid > 0 && waitpid(pid, &status, 0) < 0 && errno == EINTR) {
    }
    return status;
}

int program_end(program *self) {
    program_signal(self, SIGKILL);
    close_if_open(self->guard_line);
    reap(self->guard);
    close_if_open(self->output);
    close_if_open(self->input);
    close_if_open(self->unread == self->input ? -1 : self->unread);
    return reap(self->pid);
}
