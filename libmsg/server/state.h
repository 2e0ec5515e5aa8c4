/* The server's state, which its parts share. */
#ifndef LMSG_SERVER_STATE_H
#define LMSG_SERVER_STATE_H

#include "server/server.h"
#include "wire/rpc.h"

constexpr uint64_t LMSG_NEVER = UINT64_MAX;

typedef enum lmsg_server_phase {
    LMSG_SERVER_SERVING,
    LMSG_SERVER_STOPPING, /* records still come, but no clients */
    LMSG_SERVER_DRAINING, /* the last record is in the history */
    LMSG_SERVER_CLOSING,  /* libuv is closing the last handles */
    LMSG_SERVER_CLOSED,
} lmsg_server_phase;

struct lmsg_server {
    uv_loop_t *loop;
    lmsg_history *history;
    lmsg_server_phase phase;
    bool says_bye;
    uint64_t stop_by_ms;

    /* What `hello` tells. */
    lmsg_buffer name, run, address, recorder, addresses;

    lmsg_buffer token;
    char *token_path; /* if its file was written */

    struct lmsg_listener *listeners;
    struct lmsg_connection *connections; /* newest first */
    uint32_t last_client;
    struct lmsg_log_file *log_file;

    uv_timer_t timer;
    uint64_t timer_ms; /* when it is set for */
    uint64_t now_ms;   /* the steady clock at the start of this step */
    uint64_t wake_ms;  /* the earliest time that this step has asked for */

    lmsg_buffer text, tag; /* scratch space for the request in hand */
};

/* Asks for a step at that time at the latest. A step forgets what earlier ones asked for. */
static inline void lmsg_server_wake_at(lmsg_server *server, uint64_t time_ms) {
    server->wake_ms = LMSG_MIN(server->wake_ms, time_ms);
}

/* Whether the time has come. If not, asks for a step then. */
static inline bool lmsg_server_is_past(lmsg_server *server, uint64_t time_ms) {
    if (server->now_ms < time_ms) {
        lmsg_server_wake_at(server, time_ms);
    }
    return server->now_ms >= time_ms;
}

lmsg_rpc_hello lmsg_server_hello(const lmsg_server *server);

#endif
