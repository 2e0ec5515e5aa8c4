/* The server's life: opening its parts, stepping them, and stopping in good order. */
#include "server/state.h"

#include "base/allocate.h"
#include "base/bounds.h"
#include "log/log.h"
#include "server/connection.h"
#include "server/listen.h"
#include "server/log_file.h"
#include "server/token.h"

#include <lmsg.h>

enum {
    STOP_MS = 1000, /* for how long a game that stops keeps sending */
    NS_PER_MS = 1000000,
};

static uint64_t clock_ms(void) {
    return lmsg_clock_steady_ns() / NS_PER_MS;
}

lmsg_rpc_hello lmsg_server_hello(const lmsg_server *server) {
    return (lmsg_rpc_hello){
        .protocol = LMSG_PROTOCOL_VERSION,
        .name = lmsg_buffer_slice(&server->name),
        .pid = lmsg_process_id(),
        .run = lmsg_buffer_slice(&server->run),
        .clock = clock_ms(),
        .frame = lmsg_log_frame(),
        .next_seq = lmsg_history_next_seq(server->history),
        .address = lmsg_buffer_slice(&server->address),
        .recorder = lmsg_buffer_slice(&server->recorder),
        .listen = {server->addresses.failed ? LMSG_SLICE("")
                                            : lmsg_buffer_slice(&server->addresses)},
    };
}

/* ---- Opening ---- */

static void listen_at(lmsg_server *server, const lmsg_server_settings *settings, lmsg_slice text,
                      bool announce) {
    lmsg_buffer error = {};
    lmsg_buffer bound = {};
    lmsg_address address;
    lmsg_listener *listener = nullptr;
    if (lmsg_address_parse(text, &address, &error) &&
        (address.transport != LMSG_TRANSPORT_TCP || lmsg_token_prepare(server, settings, &error))) {
        listener = lmsg_listen(server, &address, &bound, &error);
    }
    if (listener) {
        listener->next = server->listeners;
        server->listeners = listener;
        lmsg_json_write_comma(&server->addresses);
        lmsg_json_write_string(&server->addresses, lmsg_buffer_slice(&bound));
        if (announce) {
            LMSG_INFO("lmsg", "listening on %s", lmsg_buffer_text(&bound));
        }
    } else {
        lmsg_log_lack("cannot listen on %.*s: %s", LMSG_SLICE_ARGUMENTS(text),
                      lmsg_buffer_text(&error));
    }
    lmsg_buffer_free(&error);
    lmsg_buffer_free(&bound);
}

static void listen_everywhere(lmsg_server *server, const lmsg_server_settings *settings) {
    lmsg_buffer_append_char(&server->addresses, '[');
    if (settings->address) {
        listen_at(server, settings, lmsg_slice_of(settings->address), false);
    }
    for (lmsg_slice rest = lmsg_slice_of(settings->listen); rest.length > 0;) {
        const lmsg_slice text = lmsg_slice_trim(lmsg_slice_split(&rest, ','));
        if (text.length > 0) {
            listen_at(server, settings, text, true);
        }
    }
    lmsg_buffer_append_char(&server->addresses, ']');
}

lmsg_server *lmsg_server_open(uv_loop_t *loop, lmsg_history *history,
                              const lmsg_server_settings *settings) {
    lmsg_server *server = lmsg_allocate(sizeof *server);
    if (!server) {
        return nullptr;
    }
    *server = (lmsg_server){.loop = loop, .history = history, .timer_ms = LMSG_NEVER};
    lmsg_buffer_append_text(&server->name, settings->name);
    lmsg_buffer_append_text(&server->run, settings->run);
    lmsg_buffer_append_slice(&server->address, lmsg_slice_of(settings->address));
    if (settings->stem) {
        lmsg_buffer_printf(&server->recorder, "%s.rec", settings->stem);
    }
    if (server->name.failed || server->run.failed || server->address.failed ||
        server->recorder.failed) {
        lmsg_server_free(server);
        return nullptr;
    }
    uv_timer_init(loop, &server->timer);
    server->timer.data = server;
    listen_everywhere(server, settings);
    if (settings->file) {
        server->log_file = lmsg_log_file_open(server, settings);
    }
    return server;
}

/* ---- Stepping ---- */

static void on_timer(uv_timer_t *timer) {
    ((lmsg_server *)timer->data)->timer_ms = LMSG_NEVER;
    /* Otherwise libuv would go on to sleep before it returns. */
    uv_stop(timer->loop);
}

/* A timer that is set too early costs only an empty step, so it is never put back. */
static void set_timer(lmsg_server *server) {
    if (server->wake_ms < server->timer_ms) {
        server->timer_ms = server->wake_ms;
        uv_update_time(server->loop);
        uv_timer_start(&server->timer, on_timer,
                       server->wake_ms - LMSG_MIN(server->now_ms, server->wake_ms), 0);
    }
}

static void on_timer_closed(uv_handle_t *timer) {
    ((lmsg_server *)timer->data)->phase = LMSG_SERVER_CLOSED;
}

static bool step_requests(lmsg_server *server) {
    const uint32_t wait_ms = lmsg_requests_step();
    if (wait_ms != LMSG_NO_TIMEOUT && wait_ms != 0) {
        lmsg_server_wake_at(server, server->now_ms + wait_ms);
    }
    return wait_ms == 0;
}

bool lmsg_server_step(lmsg_server *server) {
    if (server->phase >= LMSG_SERVER_CLOSING) {
        return true;
    }
    server->now_ms = clock_ms();
    server->wake_ms = LMSG_NEVER;
    for (lmsg_listener *listener = server->listeners; listener; listener = listener->next) {
        listener->step(listener);
    }
    for (lmsg_connection *each = server->connections; each; each = each->next) {
        lmsg_connection_receive(each);
    }
    bool more = step_requests(server);
    for (lmsg_connection *each = server->connections, *next; each; each = next) {
        next = each->next;
        more |= lmsg_connection_send(each);
    }
    if (server->log_file && !lmsg_log_file_step(server->log_file)) {
        server->log_file = nullptr;
    }
    if (server->phase == LMSG_SERVER_DRAINING && !server->connections && !server->log_file) {
        lmsg_requests_step();
        /* libuv closes all handles in one go, so the others are closed when this one is. */
        server->phase = LMSG_SERVER_CLOSING;
        uv_close((uv_handle_t *)&server->timer, on_timer_closed);
        return true;
    }
    set_timer(server);
    return more;
}

bool lmsg_server_has_readers(const lmsg_server *server) {
    for (const lmsg_connection *each = server->connections; each; each = each->next) {
        if (each->feed.history) {
            return true;
        }
    }
    return false;
}

/* ---- Stopping ---- */

void lmsg_server_begin_stop(lmsg_server *server) {
    server->phase = LMSG_SERVER_STOPPING;
    server->stop_by_ms = clock_ms() + STOP_MS;
    while (server->listeners) {
        lmsg_listener *listener = server->listeners;
        server->listeners = listener->next;
        listener->close(listener);
    }
    lmsg_token_remove(server);
}

void lmsg_server_close(lmsg_server *server, bool says_bye) {
    server->says_bye = says_bye;
    server->phase = LMSG_SERVER_DRAINING;
}

bool lmsg_server_is_closed(const lmsg_server *server) {
    return server->phase == LMSG_SERVER_CLOSED;
}

void lmsg_server_free(lmsg_server *server) {
    lmsg_buffer *const buffers[] = {&server->name,     &server->run,       &server->address,
                                    &server->recorder, &server->addresses, &server->token,
                                    &server->text,     &server->tag};
    for (size_t i = 0; i < LMSG_COUNT_OF(buffers); i++) {
        lmsg_buffer_free(buffers[i]);
    }
    lmsg_free(server);
}
