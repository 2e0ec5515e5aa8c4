/* Reaching a game: looking for it, connecting, greeting it and subscribing. */
#include "client/internal.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    /* A game that was started along with msgcon appears at once; after that, waiting is cheap. */
    EAGER_MS = 2000,
    EAGER_PAUSE_MS = 5,
    PATIENT_PAUSE_MS = 100,

    INPUT_LINE_LIMIT = 7 * LMSG_REPLY_LIMIT, /* JSON may spell a byte with six */
};

/* Looks again if the client waits and has time left, or else gives up. */
static void look_again(client *self, lmsg_buffer *why_not) {
    const uint64_t waited = client_now_ms() - self->waiting_since_ms;
    const uint64_t limit = self->settings.timeout_ms;
    if (!self->settings.wait) {
        client_finish(self, CLIENT_NOT_FOUND, lmsg_buffer_text(why_not));
    } else if (limit > 0 && waited >= limit) {
        lmsg_buffer message = {};
        lmsg_buffer_printf(&message, "timed out after %g s: %s", (double)limit / 1000,
                           lmsg_buffer_text(why_not));
        client_finish(self, CLIENT_TIMED_OUT, lmsg_buffer_text(&message));
        lmsg_buffer_free(&message);
    } else {
        attach_soon(self, waited < EAGER_MS ? EAGER_PAUSE_MS : PATIENT_PAUSE_MS);
    }
}

void attach_failed(client *self) {
    connection *link = &self->connection;
    const char *address = lmsg_buffer_text(&self->address);
    lmsg_buffer why = {};
    bool absent = link->error == UV_ENOENT || link->error == UV_ECONNREFUSED;
    if (link->refusal.length > 0) {
        lmsg_buffer_printf(&why, "%s: %s", address, lmsg_buffer_text(&link->refusal));
        absent = false;
    } else if (link->error == UV_EOF || link->error == UV_ECONNRESET) {
        /* That is how a forwarded socket tells that no game is behind it. */
        lmsg_buffer_printf(&why, "no game answers at %s: the connection was closed", address);
        absent = true;
    } else if (link->error == UV_EBUSY) {
        lmsg_buffer_printf(&why, "%s has another client, and takes one at a time", address);
    } else {
        lmsg_buffer_printf(&why, "%s %s: %s", absent ? "no game listens at" : "cannot connect to",
                           address, uv_strerror(link->error));
    }
    if (absent && !self->recorder) {
        look_again(self, &why);
    } else {
        client_finish(self, CLIENT_REFUSED, lmsg_buffer_text(&why));
    }
    lmsg_buffer_free(&why);
}

static void refuse(client *self, const char *why) {
    lmsg_buffer_append_text(&self->connection.refusal, why);
    attach_failed(self);
}

/* A run that began after client_open has no records but new ones. */
static void begin_run(client *self, const char *name, uint32_t pid, const char *run, bool is_new) {
    if (run[0] != '\0' && strcmp(run, self->game.run) == 0) {
        return;
    }
    self->game = (client_game){.pid = pid};
    snprintf(self->game.name, sizeof self->game.name, "%s", name);
    snprintf(self->game.run, sizeof self->game.run, "%s", run);
    const client_records records = self->settings.records;
    const bool from_first = records == CLIENT_ALL_RECORDS || (records && is_new);
    ledger_reset(&self->ledger, from_first ? 1 : 0);
}

/* A game on another machine names a path too, so the run's id decides. */
static void open_recorder(client *self, const char *path) {
    if (self->recorder || path[0] == '\0') {
        return;
    }
    lmsg_buffer ignored = {};
    self->recorder = lmsg_recorder_file_open(path, &ignored);
    lmsg_buffer_free(&ignored);
    if (self->recorder &&
        strcmp(lmsg_recorder_file_game(self->recorder)->run, self->game.run) != 0) {
        lmsg_recorder_file_close(self->recorder);
        self->recorder = nullptr;
    }
}

static void subscribe(client *self) {
    if (self->ledger.next_seq == 0) {
        self->ledger.next_seq = self->game.greeted_seq;
    }
    lmsg_buffer request = {};
    lmsg_rpc_begin_request(&request, self->connection.hello_id + 1, "subscribe");
    lmsg_json_put_u64(&request, "from", self->ledger.next_seq);
    lmsg_json_put_bool(&request, "lossless", self->settings.lossless);
    lmsg_rpc_end(&request);
    transport_send(self->connection.transport, &request);
}

void attach_take_hello(client *self, lmsg_json result) {
    lmsg_rpc_hello hello = {};
    if (!lmsg_rpc_read_hello(result, &hello, &self->texts)) {
        refuse(self, "what answers there is not a game");
        return;
    }
    if (hello.protocol != LMSG_PROTOCOL_VERSION) {
        lmsg_buffer_printf(&self->connection.refusal,
                           "the game speaks protocol %" PRIu64 ", and this msgcon only %d",
                           hello.protocol, LMSG_PROTOCOL_VERSION);
        attach_failed(self);
        return;
    }
    self->connection.greeted = true;
    self->connection.frame = hello.frame;
    self->connection.clock_offset_ms = (int64_t)(hello.clock - client_now_ms());
    begin_run(self, hello.name.data, hello.pid, hello.run.data, self->was_absent);
    self->game.greeted_seq = hello.next_seq;
    open_recorder(self, hello.recorder.data);
    if (self->settings.records != CLIENT_NO_RECORDS) {
        subscribe(self);
    }
    requests_send_held(self);
    client_announce(self, CLIENT_RUNNING, self->announced ? "is running again" : "is running");
}

static void greet(client *self, lmsg_slice token) {
    lmsg_buffer request = {};
    lmsg_rpc_begin_request(&request, self->connection.hello_id, "hello");
    if (token.length > 0) {
        lmsg_json_put_string(&request, "token", token);
    }
    lmsg_rpc_end(&request);
    transport_send(self->connection.transport, &request);
}

static void on_token(void *user, lmsg_slice token) {
    if (token.length > 0) {
        greet(user, token);
    } else {
        refuse(user, "no running game of yours on this machine listens there, so its token is "
                     "not known; set LMSG_TOKEN");
    }
}

static void on_connect(void *user) {
    client *self = user;
    connection *link = &self->connection;
    if (link->kind != LMSG_TRANSPORT_TCP) {
        greet(self, LMSG_SLICE(""));
        return;
    }
    struct sockaddr_storage peer = {};
    transport_peer(link->transport, &peer);
    link->token_search = token_search_open(self->timer.loop, &peer, on_token, self);
    if (!link->token_search) {
        watch_connection_end(self, UV_ENOMEM);
    }
}

static void forget_connection(client *self) {
    connection *link = &self->connection;
    lmsg_lines_free(&link->input);
    lmsg_buffer_free(&link->refusal);
    *link = (connection){.input.limit = INPUT_LINE_LIMIT, .hello_id = self->next_id};
    self->next_id += 2;
}

void attach_connect(client *self) {
    forget_connection(self);
    connection *link = &self->connection;
    const transport_settings settings = {.input = &link->input,
                                         .on_connect = on_connect,
                                         .on_input = receive_input,
                                         .on_end = watch_connection_end,
                                         .user = self};
    lmsg_address address;
    int error = UV_ENOENT;
    if (self->address.length > 0 &&
        lmsg_address_parse(lmsg_buffer_slice(&self->address), &address, &link->refusal)) {
        link->kind = address.transport;
        error = transport_open(self->timer.loop, &address, &settings, &link->transport);
    }
    if (error) {
        watch_connection_end(self, error);
    }
}

static void attach_to_address(client *self, const char *address) {
    lmsg_buffer_clear(&self->address);
    lmsg_buffer_append_text(&self->address, address);
    watch_start(self);
    attach_connect(self);
}

static void attach_to_game(client *self, const lmsg_game *game) {
    begin_run(self, game->name, game->pid, game->run,
              self->was_absent || game->started_unix_ns >= self->opened_unix_ns);
    open_recorder(self, game->recorder);
    /* A dead run's address may be another's by now. */
    attach_to_address(self, lmsg_game_state_is_live(game->state) ? game->address : "");
}

static void look(uv_timer_t *timer) {
    client *self = timer->data;
    lmsg_buffer why = {};
    if (!games_check(self->wanted, &why)) {
        client_finish(self, CLIENT_BAD_GAME, lmsg_buffer_text(&why));
        lmsg_buffer_free(&why);
        return;
    }
    lmsg_game game;
    const games_verdict verdict = games_choose(&self->wish, &game, &why);
    if (verdict == GAMES_CHOSEN) {
        attach_to_game(self, &game);
    } else if (games_is_address(self->wanted)) {
        attach_to_address(self, self->wanted);
    } else if (verdict == GAMES_NONE) {
        look_again(self, &why);
    } else {
        const client_state state = verdict == GAMES_SEVERAL ? CLIENT_AMBIGUOUS : CLIENT_REFUSED;
        client_finish(self, state, lmsg_buffer_text(&why));
    }
    lmsg_buffer_free(&why);
}

void attach_soon(client *self, uint64_t pause_ms) {
    self->was_absent |= pause_ms > 0;
    uv_timer_start(&self->timer, look, pause_ms, 0);
}
