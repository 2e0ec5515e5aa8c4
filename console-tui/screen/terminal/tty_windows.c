/* The console window on Windows. libuv cannot watch its input without taking the keys that curses
 * must read, so a timer looks for keys and for a new size. There is no job control. */
#include "screen/terminal/tty.h"

#include "base/allocate.h"
#include "system/win32.h"

#include <locale.h>
#include <signal.h>

enum {
    LOOK_MS = 15
};

static const int signal_numbers[] = {SIGINT, SIGBREAK, SIGHUP};

struct tty {
    void (*on_event)(void *user, tty_event event);
    void *user;
    FILE *keys;
    uv_timer_t timer;
    uv_signal_t signals[LMSG_COUNT_OF(signal_numbers)];
    size_t open_handles;
    uv_process_t borrower;
    bool lent;
    int32_t width;
    int32_t height;
};

static HANDLE open_device(const wchar_t *name) {
    return CreateFileW(name, GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE, NULL,
                       OPEN_EXISTING, 0, NULL);
}

bool tty_is_available(void) {
    DWORD mode;
    return GetConsoleMode(GetStdHandle(STD_OUTPUT_HANDLE), &mode) &&
           GetConsoleMode(GetStdHandle(STD_INPUT_HANDLE), &mode);
}

bool tty_use_utf8(void) {
    /* Curses talks to the console itself, in UTF-16, unless TERM names some other terminal. */
    _putenv("TERM=");
    setlocale(LC_CTYPE, "");
    return true;
}

static void look(uv_timer_t *timer) {
    tty *self = timer->data;
    int32_t width;
    int32_t height;
    INPUT_RECORD next;
    DWORD waiting = 0;
    if (self->lent) {
        return;
    }
    if (tty_size(self, &width, &height) && (width != self->width || height != self->height)) {
        self->width = width;
        self->height = height;
        self->on_event(self->user, TTY_RESIZED);
    } else if (!PeekConsoleInputW(GetStdHandle(STD_INPUT_HANDLE), &next, 1, &waiting)) {
        self->on_event(self->user, TTY_ENDED);
    } else if (waiting > 0) {
        self->on_event(self->user, TTY_KEYS);
    }
}

static void on_signal(uv_signal_t *handle, int number) {
    tty *self = handle->data;
    if (number == SIGHUP || !self->lent) {
        self->on_event(self->user, TTY_ENDED);
    }
}

tty *tty_open(uv_loop_t *loop, void (*on_event)(void *user, tty_event event), void *user) {
    tty *self = lmsg_allocate(sizeof *self);
    if (!self) {
        return NULL;
    }
    *self = (tty){on_event, user, stdin, .open_handles = 1 + LMSG_COUNT_OF(self->signals)};
    tty_size(self, &self->width, &self->height);
    uv_timer_init(loop, &self->timer);
    self->timer.data = self;
    uv_timer_start(&self->timer, look, LOOK_MS, LOOK_MS);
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
        lmsg_free(self);
    }
}

static void forget_borrower(tty *self) {
    if (self->lent) {
        self->lent = false;
        uv_close((uv_handle_t *)&self->borrower, on_closed);
    }
}

void tty_close(tty *self) {
    forget_borrower(self);
    uv_close((uv_handle_t *)&self->timer, on_closed);
    for (size_t i = 0; i < LMSG_COUNT_OF(self->signals); i++) {
        uv_close((uv_handle_t *)&self->signals[i], on_closed);
    }
}

FILE *tty_keys(const tty *self) {
    return self->keys;
}

bool tty_size(const tty *self, int32_t *width, int32_t *height) {
    (void)self;
    /* Curses draws on a screen buffer of its own, which only this name reaches. */
    HANDLE screen = open_device(L"CONOUT$");
    CONSOLE_SCREEN_BUFFER_INFO facts = {0};
    const bool known = GetConsoleScreenBufferInfo(screen, &facts);
    CloseHandle(screen);
    *width = facts.srWindow.Right - facts.srWindow.Left + 1;
    *height = facts.srWindow.Bottom - facts.srWindow.Top + 1;
    return known;
}

void tty_suspend(tty *self, bool whole_job) {
    (void)whole_job;
    self->on_event(self->user, TTY_RETURNED);
}

static void on_borrower_exit(uv_process_t *process, int64_t status, int signal_number) {
    (void)status;
    (void)signal_number;
    tty *self = process->data;
    forget_borrower(self);
    self->on_event(self->user, TTY_RETURNED);
}

int tty_lend(tty *self, char **arguments) {
    uv_stdio_container_t streams[] = {
        {UV_INHERIT_FD, {.fd = 0}}, {UV_INHERIT_FD, {.fd = 1}}, {UV_INHERIT_FD, {.fd = 2}}};
    const int error = uv_spawn(self->timer.loop, &self->borrower,
                               &(uv_process_options_t){.exit_cb = on_borrower_exit,
                                                       .file = arguments[0],
                                                       .args = arguments,
                                                       .stdio_count = LMSG_COUNT_OF(streams),
                                                       .stdio = streams});
    self->borrower.data = self;
    self->open_handles++;
    self->lent = true;
    if (error) {
        forget_borrower(self);
    }
    return error;
}
