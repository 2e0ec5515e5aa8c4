/* The part of the terminal's device that is alike everywhere: its handles, and lending it. */
#include "screen/terminal/tty_device.h"

#include "base/allocate.h"
#include "base/compiler.h"

tty *tty_open(uv_loop_t *loop, void (*on_event)(void *user, tty_event event), void *user) {
    tty *self = lmsg_allocate(sizeof *self);
    if (!self || !tty_device_open(self, loop)) {
        lmsg_free(self);
        return nullptr;
    }
    self->on_event = on_event;
    self->user = user;
    self->watcher.handle.data = self;
    self->open_handles = 1;
    tty_device_watch(self, true);
    for (size_t i = 0; tty_signal_numbers[i] != 0; i++) {
        uv_signal_init(loop, &self->signals[i]);
        self->signals[i].data = self;
        self->open_handles++;
        uv_signal_start(&self->signals[i], tty_on_signal, tty_signal_numbers[i]);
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
        self->borrower = nullptr;
    }
}

void tty_close(tty *self) {
    forget_borrower(self);
    uv_close(&self->watcher.handle, on_closed);
    for (size_t i = 0; tty_signal_numbers[i] != 0; i++) {
        uv_close((uv_handle_t *)&self->signals[i], on_closed);
    }
}

FILE *tty_keys(const tty *self) {
    return self->keys;
}

static void on_borrower_exit(uv_process_t *process, [[maybe_unused]] int64_t status,
                             [[maybe_unused]] int signal_number) {
    tty *self = process->data;
    forget_borrower(self);
    tty_device_watch(self, true);
    self->on_event(self->user, TTY_RETURNED);
}

int tty_spawn(tty *self, char **arguments, int input, int output) {
    self->borrower = lmsg_allocate(sizeof *self->borrower);
    if (!self->borrower) {
        return UV_ENOMEM;
    }
    uv_stdio_container_t streams[] = {{UV_INHERIT_FD, {.fd = input}},
                                      {UV_INHERIT_FD, {.fd = output}},
                                      {UV_INHERIT_FD, {.fd = output}}};
    const uv_process_options_t options = {.exit_cb = on_borrower_exit,
                                          .file = arguments[0],
                                          .args = arguments,
                                          .stdio_count = LMSG_COUNT_OF(streams),
                                          .stdio = streams};
    const int error = uv_spawn(self->watcher.handle.loop, self->borrower, &options);
    self->borrower->data = self;
    if (error) {
        forget_borrower(self);
    } else {
        tty_device_watch(self, false);
    }
    return error;
}
