/* The terminal's device and signals on POSIX. Keys are read from an opening of its own, because
 * polling makes a descriptor non-blocking, and standard input is shared with the user's shell. */
#include "screen/terminal/tty_device.h"

#include <fcntl.h>
#include <langinfo.h>
#include <locale.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

const int tty_signal_numbers[TTY_SIGNAL_LIMIT] = {SIGTSTP, SIGCONT, SIGWINCH, SIGINT,
                                                  SIGQUIT, SIGTERM, SIGHUP};

static int open_device(void) {
    return open("/dev/tty", O_RDWR | O_CLOEXEC);
}

bool tty_is_available(void) {
    const char *type = getenv("TERM");
    const int device =
        isatty(STDOUT_FILENO) && type && strcmp(type, "dumb") != 0 ? open_device() : -1;
    return device >= 0 && close(device) == 0;
}

bool tty_use_utf8(void) {
    if (setlocale(LC_CTYPE, "") && strcmp(nl_langinfo(CODESET), "UTF-8") == 0) {
        return true;
    }
    setlocale(LC_CTYPE, "C.UTF-8");
    return false;
}

static void on_readable(uv_poll_t *poll, int status, int events) {
    tty *self = poll->data;
    self->on_event(self->user, status < 0 || events & UV_DISCONNECT ? TTY_ENDED : TTY_KEYS);
}

void tty_on_signal(uv_signal_t *handle, int number) {
    tty *self = handle->data;
    if (number == SIGTERM || number == SIGHUP) {
        self->on_event(self->user, TTY_ENDED);
    } else if (!self->borrower) {
        self->on_event(self->user, number == SIGTSTP    ? TTY_SUSPEND
                                   : number == SIGCONT  ? TTY_RETURNED
                                   : number == SIGWINCH ? TTY_RESIZED
                                                        : TTY_ENDED);
    } else if (number == SIGTSTP) {
        tty_suspend(self, false);
    }
}

bool tty_device_open(tty *self, uv_loop_t *loop) {
    self->keys = fdopen(open_device(), "r");
    const bool opened =
        self->keys && uv_poll_init(loop, &self->watcher.poll, fileno(self->keys)) == 0;
    if (self->keys && !opened) {
        fclose(self->keys);
    }
    return opened;
}

void tty_device_watch(tty *self, bool wanted) {
    uv_poll_start(&self->watcher.poll, wanted ? UV_READABLE | UV_DISCONNECT : 0, on_readable);
}

bool tty_size(const tty *self, int32_t *width, int32_t *height) {
    struct winsize size = {};
    ioctl(fileno(self->keys), TIOCGWINSZ, &size);
    *width = size.ws_col;
    *height = size.ws_row;
    return *width > 0 && *height > 0;
}

void tty_suspend(tty *self, bool whole_job) {
    uv_signal_t *handler = &self->signals[0];
    uv_signal_stop(handler);
    kill(whole_job ? 0 : getpid(), SIGTSTP);
    uv_signal_start(handler, tty_on_signal, SIGTSTP);
}

int tty_lend(tty *self, char **arguments) {
    const int device = open_device();
    const int error = tty_spawn(self, arguments, device, device);
    close(device);
    return error;
}
