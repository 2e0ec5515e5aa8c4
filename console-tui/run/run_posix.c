/* With a console, the host is a child in a session of its own. The program's output is then drained
 * even while the console is suspended, and the host can end while the console stays open. */
#include "run/host.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile sig_atomic_t host_pid;

static void forward(int number) {
    const int saved = errno;
    kill((pid_t)host_pid, number);
    errno = saved;
}

static void forward_signals(const int *numbers, size_t count) {
    struct sigaction action = {.sa_flags = SA_RESTART};
    action.sa_handler = forward;
    for (size_t i = 0; i < count; i++) {
        sigaction(numbers[i], &action, nullptr);
    }
}

static bool receive_games(run_view *self) {
    return recv(self->line, &self->games, sizeof self->games, MSG_WAITALL) == sizeof self->games;
}

static bool update_view(run_view *self) {
    return poll(&(struct pollfd){.fd = self->line, .events = POLLIN}, 1, 0) > 0 &&
           receive_games(self);
}

static int view_host(const run_options *options, int line) {
    static const int IGNORED_BY_CONSOLE[] = {SIGQUIT, SIGUSR1, SIGUSR2};
    run_view shown = {.update = update_view, .line = line};
    if (!receive_games(&shown)) {
        return 0;
    }
    forward_signals(IGNORED_BY_CONSOLE, LMSG_COUNT_OF(IGNORED_BY_CONSOLE));
    return options->view(&shown);
}

static int run_with_viewer(const run_options *options) {
    int line[2];
    pid_t pid = -1;
    signal(SIGCHLD, SIG_DFL);
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, line) != 0 ||
        fcntl(line[0], F_SETFD, FD_CLOEXEC) != 0 || fcntl(line[1], F_SETFD, FD_CLOEXEC) != 0 ||
        (pid = fork()) < 0) {
        options->complain("cannot start a process: %s", strerror(errno));
        return RUN_CANNOT_HOST;
    }
    close(line[pid == 0 ? 0 : 1]);
    if (pid == 0) {
        setsid();
        return host_run(options, line[1]);
    }
    host_pid = pid;
    const int view_code = view_host(options, line[0]);
    close(line[0]);
    int status = 0;
    while (waitpid(pid, &status, 0) < 0 && errno == EINTR) {
    }
    const int code = WIFSIGNALED(status) ? RUN_SIGNALLED + WTERMSIG(status) : WEXITSTATUS(status);
    return code != 0 ? code : view_code;
}

int run_program(const run_options *options) {
    return options->view ? run_with_viewer(options) : host_run(options, -1);
}

bool run_has_piped_input(bool has_terminal) {
    struct stat status;
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
    if (fstat(STDIN_FILENO, &status) != 0 ||
        !(S_ISFIFO(status.st_mode) || (S_ISREG(status.st_mode) && status.st_size > 0))) {
        return false;
    }
    return has_terminal || (poll(&input, 1, -1) > 0 && (input.revents & POLLIN));
}
