/* What the subcommands that talk to a game share. */
#include "commands/session.h"

#include <signal.h>

static const int ending_signals[] = {SIGINT, SIGTERM};

static void on_signal(uv_signal_t *handle, int number) {
    session *self = handle->data;
    self->caught_signal = number;
    session_end(self, STATUS_FAILED);
}

/* A fatal signal can cut a write to a file short, so there it waits for the loop. A write to a pipe
 * or a terminal may block for ever, so there it stays fatal. So does one that is ignored, as in a
 * shell's background job, stay ignored. */
static void defer_signals(session *self) {
    if (uv_guess_handle(1) != UV_FILE) {
        return;
    }
    for (size_t i = 0; i < LMSG_COUNT_OF(self->signals); i++) {
        if (signal(ending_signals[i], SIG_IGN) != SIG_IGN) {
            uv_signal_init(&self->loop, &self->signals[i]);
            self->signals[i].data = self;
            uv_signal_start_oneshot(&self->signals[i], on_signal, ending_signals[i]);
        }
    }
}

int session_run(session *self, const arguments *given, client_settings settings) {
    const int error = uv_loop_init(&self->loop);
    if (error) {
        return status_fail(STATUS_FAILED, "cannot start: %s", uv_strerror(error));
    }
    self->given = given;
    uv_timer_init(&self->loop, &self->timer);
    self->timer.data = settings.user;
    defer_signals(self);
    settings.game = given->game;
    settings.wait = given->wait;
    settings.timeout_ms = given->timeout_ms;
    settings.lossless = given->lossless;
    self->client = client_open(&self->loop, &settings);
    if (!self->client) {
        return status_fail(STATUS_FAILED, "out of memory");
    }
    uv_run(&self->loop, UV_RUN_DEFAULT);
    uv_loop_close(&self->loop);
    if (self->caught_signal) {
        raise(self->caught_signal);
    }
    return self->status;
}

void session_end(session *self, int status) {
    if (!self->client) {
        return;
    }
    self->status = status;
    client_close(self->client);
    self->client = nullptr;
    uv_close((uv_handle_t *)&self->timer, nullptr);
    for (size_t i = 0; i < LMSG_COUNT_OF(self->signals); i++) {
        if (self->signals[i].data) {
            uv_close((uv_handle_t *)&self->signals[i], nullptr);
        }
    }
}

void session_fail(session *self, int status, const char *format, ...) {
    if (!self->client) {
        return;
    }
    lmsg_buffer text = {};
    va_list values;
    va_start(values, format);
    lmsg_buffer_vprintf(&text, format, values);
    va_end(values);
    session_end(self, status_fail(status, "%s", lmsg_buffer_text(&text)));
    lmsg_buffer_free(&text);
}

void session_send(session *self, client_request request) {
    request.timeout_ms = self->given->timeout_ms;
    if (self->client && !client_send(self->client, &request)) {
        session_fail(self, STATUS_FAILED, "out of memory");
    }
}

void session_start_timer(session *self, uv_timer_cb on_timeout) {
    if (self->given->timeout_ms > 0) {
        uv_update_time(&self->loop);
        uv_timer_start(&self->timer, on_timeout, self->given->timeout_ms, 0);
    }
}

print_style session_style(const arguments *given) {
    if (given->count) {
        return PRINT_COUNT;
    }
    return given->raw ? PRINT_RAW : given->json ? PRINT_JSON : PRINT_TEXT;
}

static void explain_filter(const char *place, const filter_error *error, lmsg_slice text) {
    lmsg_buffer message = {};
    filter_error_append(error, text, &message);
    status_note("%s%s", place, lmsg_buffer_text(&message));
    lmsg_buffer_free(&message);
}

filter *session_parse_filter(lmsg_slice text) {
    filter_error error;
    filter *parsed = filter_parse(text, &error);
    if (!parsed) {
        explain_filter("", &error, text);
    }
    return parsed;
}

filter *session_parse_words(const arguments *given) {
    lmsg_buffer text = {};
    arguments_join(given, &text);
    filter *parsed = session_parse_filter(lmsg_buffer_slice(&text));
    lmsg_buffer_free(&text);
    return parsed;
}

bool session_check_filter(session *self, const char *place, filter *checked, lmsg_slice text,
                          const client_reply *description) {
    filter_set_game(checked, lmsg_slice_of(client_current_game(self->client)->name));
    filter_error error;
    if (description->result && !filter_check(checked, description->result->text, &error)) {
        explain_filter(place, &error, text);
        session_end(self, STATUS_USAGE);
        return false;
    }
    if (description->result && filter_doubt(checked, description->result->text, &error)) {
        status_note("%s%s", place, error.message);
    }
    return true;
}
