/* What the parts of a client share. Any callback may close the client: its memory then lasts until
 * the loop's next turn, `transport` is null, and nothing more is announced. */
#ifndef MSGCON_CLIENT_INTERNAL_H
#define MSGCON_CLIENT_INTERNAL_H

#include "client/client.h"
#include "client/games.h"
#include "client/ledger.h"
#include "client/token.h"
#include "client/transport.h"

typedef struct pending pending;

/* All that belongs to one attempt to reach a game. */
typedef struct connection {
    transport *transport;
    lmsg_transport kind;
    token_search *token_search;
    lmsg_lines input;
    uint64_t hello_id; /* `subscribe` has the next id */
    bool greeted;
    bool subscribed;
    int64_t clock_offset_ms; /* the game's steady clock less ours, erring low */
    uint64_t frame;          /* the last that the game told of */
    bool said_bye;
    uint64_t end_seq;  /* from `bye` */
    int error;         /* why it ended */
    uint64_t ended_ms; /* and when */
    lmsg_buffer refusal;
} connection;

struct client {
    uv_timer_t timer; /* looks for the game, then watches it */
    client_settings settings;
    bool closed;
    client_state state;

    char *wanted; /* the name, pid or address, which `wish` borrows */
    games_wish wish;
    int64_t opened_unix_ns;
    uint64_t waiting_since_ms;
    bool was_absent; /* a look has found no game, so the one that comes is new */

    client_game game;
    bool announced; /* this run has been */
    lmsg_buffer address;
    connection connection;
    lmsg_recorder_file *recorder; /* null unless the game is local */
    lmsg_buffer recorder_error;
    lmsg_game_state recorded_state;
    uint64_t watched_since_ms;
    uint32_t quiet_ticks; /* with no input and no change of the recorded state */
    ledger ledger;        /* its next_seq is 0 while the first wanted record is not known */

    pending *first_pending;
    pending *last_pending;
    uint64_t next_id;
    lmsg_buffer texts; /* of the message being read */
};

/* ---- client.c ---- */

uint64_t client_now_ms(void);

/* Tells of a state if it is news. The message is "NAME PID", then `what`. */
void client_announce(client *self, client_state state, const char *what);

/* Ends the run or the wait, fails every request, and perhaps looks for the next run. */
void client_finish(client *self, client_state state, const char *message);

/* As client_finish, with the message of client_announce. */
void client_finish_run(client *self, client_state state, const char *what);

/* Closes the transport, but keeps what was learnt over it. */
void client_hang_up(client *self);

/* ---- attach.c ---- */

/* Looks for the game from the loop, after a pause. */
void attach_soon(client *self, uint64_t pause_ms);
void attach_connect(client *self);
void attach_take_hello(client *self, lmsg_json result);

/* The connection ended before the game had greeted, and no recorder says that it is over. */
void attach_failed(client *self);

/* ---- receive.c ---- */

void receive_input(void *user);

/* ---- watch.c ---- */

void watch_start(client *self);
void watch_connection_end(void *user, int error);

/* ---- requests.c ---- */

void requests_send_held(client *self);
void requests_take_reply(client *self, uint64_t id, const lmsg_rpc_message *message);
void requests_take_output(client *self, lmsg_json params);

/* Answers every request with this, or silently forgets them if the client is closed. */
void requests_abandon(client *self, const client_reply *reply);

#endif
