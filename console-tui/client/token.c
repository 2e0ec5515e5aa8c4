/* Finding the token for a TCP connection, by asking each local game where it listens. */
#include "client/token.h"

#include "base/allocate.h"
#include "client/client.h"
#include "client/games.h"
#include "wire/address.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    ANSWER_MS = 1500, /* the game at the other end waits two seconds for its token */
    TOKEN_LIMIT = 4096,
};

typedef struct inquiry {
    token_search *search;
    client *client;
    lmsg_buffer token;
} inquiry;

struct token_search {
    uv_timer_t timer; /* delivers the result */
    char host[64];
    uint16_t port;
    void (*on_token)(void *user, lmsg_slice token);
    void *user;
    lmsg_slice found;
    inquiry *inquiries;
    size_t inquiry_count;
    size_t unanswered;
};

static void deliver(uv_timer_t *timer) {
    const token_search *self = timer->data;
    self->on_token(self->user, self->found);
}

static void stop_asking(token_search *self) {
    for (size_t i = 0; i < self->inquiry_count; i++) {
        client_close(self->inquiries[i].client);
        self->inquiries[i].client = nullptr;
    }
}

static void conclude(token_search *self, lmsg_slice token) {
    self->found = token;
    stop_asking(self);
    uv_timer_start(&self->timer, deliver, 0, 0);
}

/* A game that listens on every interface is only known to be the one reached through loopback. */
static bool is_peer(const token_search *self, lmsg_slice text) {
    lmsg_address address;
    lmsg_buffer ignored = {};
    const bool parsed = lmsg_address_parse(text, &address, &ignored);
    lmsg_buffer_free(&ignored);
    if (!parsed || address.transport != LMSG_TRANSPORT_TCP || address.port != self->port) {
        return false;
    }
    return lmsg_slice_is(address.place, self->host) ||
           (lmsg_slice_is(address.place, "0.0.0.0") && strcmp(self->host, "127.0.0.1") == 0) ||
           (lmsg_slice_is(address.place, "::") && strcmp(self->host, "::1") == 0);
}

static bool listens_at_peer(const token_search *self, lmsg_json hello) {
    const lmsg_json addresses = lmsg_json_member(hello, "listen");
    lmsg_buffer text = {};
    bool found = false;
    lmsg_json item;
    for (size_t at = 0; !found && lmsg_json_next(addresses, &at, nullptr, &item);) {
        lmsg_buffer_clear(&text);
        found = lmsg_json_to_text(item, &text) && is_peer(self, lmsg_buffer_slice(&text));
    }
    lmsg_buffer_free(&text);
    return found;
}

static void on_hello(void *user, const client_reply *reply) {
    const inquiry *asked = user;
    token_search *self = asked->search;
    if (reply->outcome == CLIENT_DONE && reply->result && listens_at_peer(self, *reply->result)) {
        conclude(self, lmsg_slice_trim(lmsg_buffer_slice(&asked->token)));
    } else if (--self->unanswered == 0) {
        conclude(self, LMSG_SLICE(""));
    }
}

static bool read_token(const lmsg_game *game, lmsg_buffer *token) {
    const char *extension = strrchr(game->recorder, '.');
    if (!extension) {
        return false;
    }
    lmsg_buffer path = {};
    lmsg_buffer_printf(&path, "%.*s.token", (int)(extension - game->recorder), game->recorder);
    FILE *file = fopen(lmsg_buffer_text(&path), "rb");
    lmsg_buffer_free(&path);
    if (!file) {
        return false;
    }
    char *room = lmsg_buffer_reserve(token, TOKEN_LIMIT);
    token->length = room ? fread(room, 1, TOKEN_LIMIT, file) : 0;
    fclose(file);
    return true;
}

static void ask(token_search *self, const lmsg_game *game) {
    inquiry *asked = &self->inquiries[self->inquiry_count];
    if (!lmsg_game_state_is_live(game->state) || !read_token(game, &asked->token)) {
        return;
    }
    self->inquiry_count++;
    asked->search = self;
    asked->client = client_open(self->timer.loop, &(client_settings){.game = game->address});
    const client_request hello = {
        .method = "hello", .timeout_ms = ANSWER_MS, .on_reply = on_hello, .user = asked};
    self->unanswered += asked->client && client_send(asked->client, &hello);
}

static void ask_local_games(token_search *self) {
    lmsg_games games = {};
    lmsg_buffer folder = {};
    lmsg_buffer ignored = {};
    if (games_list(&games, &folder, &ignored)) {
        self->inquiries = lmsg_allocate(games.count * sizeof *self->inquiries);
    }
    for (size_t i = 0; self->inquiries && i < games.count; i++) {
        ask(self, &games.items[i]);
    }
    lmsg_games_free(&games);
    lmsg_buffer_free(&folder);
    lmsg_buffer_free(&ignored);
}

token_search *token_search_open(uv_loop_t *loop, const struct sockaddr_storage *peer,
                                void (*on_token)(void *user, lmsg_slice token), void *user) {
    token_search *self = lmsg_allocate(sizeof *self);
    if (!self) {
        return nullptr;
    }
    *self = (token_search){.on_token = on_token, .user = user};
    uv_timer_init(loop, &self->timer);
    self->timer.data = self;
    uv_ip_name((const struct sockaddr *)peer, self->host, sizeof self->host);
    self->port = ntohs(peer->ss_family == AF_INET6 ? ((const struct sockaddr_in6 *)peer)->sin6_port
                                                   : ((const struct sockaddr_in *)peer)->sin_port);
    const lmsg_slice given = lmsg_slice_of(getenv("LMSG_TOKEN"));
    if (given.length == 0) {
        ask_local_games(self);
    }
    if (self->unanswered == 0) {
        conclude(self, given);
    }
    return self;
}

static void free_search(uv_handle_t *timer) {
    token_search *self = timer->data;
    for (size_t i = 0; i < self->inquiry_count; i++) {
        lmsg_buffer_free(&self->inquiries[i].token);
    }
    lmsg_free(self->inquiries);
    lmsg_free(self);
}

void token_search_close(token_search *self) {
    if (self) {
        stop_asking(self);
        uv_close((uv_handle_t *)&self->timer, free_search);
    }
}
