/* The console window on Windows. libuv cannot watch its input without taking the keys that curses
 * must read, so a timer looks for keys and for a new size. There is no job control. */
#include "screen/terminal/tty_device.h"

#include "system/win32.h"

#include <locale.h>
#include <signal.h>

enum {
    LOOK_MS = 15
};

const int tty_signal_numbers[TTY_SIGNAL_LIMIT] = {SIGINT, SIGBREAK, SIGHUP};

static HANDLE open_device(const wchar_t *name) {
    return CreateFileW(name, GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE,
                       nullptr, OPEN_EXISTING, 0, nullptr);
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

void tty_on_signal(uv_signal_t *handle, int number) {
    tty *self = handle->data;
    if (number == SIGHUP || !self->borrower) {
        self->on_event(self->user, TTY_ENDED);
    }
}

bool tty_device_open(tty *self, uv_loop_t *loop) {
    self->keys = stdin;
    tty_size(self, &self->width, &self->height);
    return uv_timer_init(loop, &self->watcher.timer) == 0;
}

void tty_device_watch(tty *self, bool wanted) {
    if (wanted) {
        uv_timer_start(&self->watcher.timer, look, LOOK_MS, LOOK_MS);
    } else {
        uv_timer_stop(&self->watcher.timer);
    }
}

bool tty_size(const tty *, int32_t *width, int32_t *height) {
    /* Curses draws on a screen buffer of its own, which only this name reaches. */
    HANDLE screen = open_device(L"CONOUT$");
    CONSOLE_SCREEN_BUFFER_INFO facts = {};
    const bool known = GetConsoleScreenBufferInfo(screen, &facts);
    CloseHandle(screen);
    *width = facts.srWindow.Right - facts.srWindow.Left + 1;
    *height = facts.srWindow.Bottom - facts.srWindow.Top + 1;
    return known;
}

void tty_suspend(tty *self, [[maybe_unused]] bool whole_job) {
    self->on_event(self->user, TTY_RETURNED);
}

int tty_lend(tty *self, char **arguments) {
    return tty_spawn(self, arguments, _fileno(stdin), _fileno(stdout));
}
