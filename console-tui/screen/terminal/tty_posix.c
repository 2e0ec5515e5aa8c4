/* The terminal's device and signals on POSIX. Keys are read from an opening of its own, because
 * polling makes a descriptor non-blocking, and standard input is shared with the user's shell. */
#include "screen/terminal/tty.h"

#include "base/allocate.h"
#include "base/compiler.h"

#include <fcntl.h>
#include <langinfo.h>
#include <locale.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

static const int signal_numbers[] = {SIGTSTP, SIGCONT, SIGWINCH, SIGINT, SIGQUIT, SIGTERM, SIGHUP};

struct tty {
    void (*on_event)(void *user, tty_event event);
    void *user;
    FILE *keys;
    uv_poll_t poll;
    uv_signal_t signals[LMSG_COUNT_OF(signal_numbers)];
    uv_process_t *borrower;
    size_t open_handles;
};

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

static void on_signal(uv_signal_t *handle, int number) {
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

tty *tty_open(uv_loop_t *loop, void (*on_event)(void *user, tty_event event), void *user) {
    tty *self = lmsg_allocate(sizeof *self);
    FILE *keys = self ? fdopen(open_device(), "r") : NULL;
    if (!keys || uv_poll_init(loop, &self->poll, fileno(keys)) != 0) {
        if (keys) {
            fclose(keys);
        }
        lmsg_free(self);
        return NULL;
    }
    self->on_event = on_event;
    self->user = user;
    self->keys = keys;
    self->poll.data = self;
    self->open_handles = 1 + LMSG_COUNT_OF(self->signals);
    uv_poll_start(&self->poll, UV_READABLE | UV_DISCONNECT, on_readable);
    for (size_t i = 0; i < LMSG_COUNT_OF(self->signals); i++) {
        uv_signal_init(loop, &self->signals[i]);
        self->signals[i].data = self;
        uv_signal_start(&self->signals[i], on_signal, signal_numbers[i]);
    }
    return self;
}

static void on_closed(uv_handle_t *handle) {
    tty *self = handle->data;
    if (--self->open_handles == 0) {
        fclose(self->keys);
        lmsg_free(self);
    }
}

static void free_handle(uv_handle_t *handle) {
    lmsg_free(handle);
}

static void forget_borrower(tty *self) {
    if (self->borrower) {
        uv_close((uv_handle_t *)self->borrower, free_handle);
        self->borrower = NULL;
    }
}

void tty_close(tty *self) {
    forget_borrower(self);
    uv_close((uv_handle_t *)&self->poll, on_closed);
    for (size_t i = 0; i < LMSG_COUNT_OF(self->signals); i++) {
        uv_close((uv_handle_t *)&self->signals[i], on_closed);
    }
}

FILE *tty_keys(const tty *self) {
    return self->keys;
}

bool tty_size(const tty *self, int32_t *width, int32_t *height) {
    struct winsize size = {0};
    ioctl(fileno(self->keys), TIOCGWINSZ, &size);
    *width = size.ws_col;
    *height = size.ws_row;
    return *width > 0 && *height > 0;
}

void tty_suspend(tty *self, bool whole_job) {
    uv_signal_t *handler = &self->signals[0];
    uv_signal_stop(handler);
    kill(whole_job ? 0 : getpid(), SIGTSTP);
    uv_signal_start(handler, on_signal, SIGTSTP);
}

static void on_borrower_exit(uv_process_t *process, int64_t status, int signal_number) {
    (void)status;
    (void)signal_number;
    tty *self = process->data;
    forget_borrower(self);
    uv_poll_start(&self->poll, UV_READABLE | UV_DISCONNECT, on_readable);
    self->on_event(self->user, TTY_RETURNED);
}

int tty_lend(tty *self, char **arguments) {
    self->borrower = lmsg_allocate(sizeof *self->borrower);
    if (!self->borrower) {
        return UV_ENOMEM;
    }
    const int device = open_device();
    const uv_stdio_container_t stream = {.flags = UV_INHERIT_FD, .data.fd = device};
    uv_stdio_container_t streams[] = {stream, stream, stream};
    const uv_process_options_t options = {.exit_cb = on_borrower_exit,
                                          .file = arguments[0],
                                          .args = arguments,
                                          .stdio_count = LMSG_COUNT_OF(streams),
                                          .stdio = streams};
    const int error = uv_spawn(self->poll.loop, self->borrower, &options);
    self->borrower->data = self;
    close(device);
    if (error) {
        forget_borrower(self);
    } else {
        uv_poll_stop(&self->poll);
    }
    return error;
}
