/* Connections: how much is taken from and sent to each, and when it is closed. */
#include "server/connection.h"

#include "base/allocate.h"
#include "base/bounds.h"
#include "server/admission.h"
#include "server/answers.h"
#include "server/input.h"

enum {
    LEAVING_MS = 1000,
    PROBE_MS = 250,

    /* What one connection may do in one step, before the others and the formatter get their turn.
     */
    REQUESTS_PER_STEP = 256,
    READINGS_PER_STEP = 32,

    BACKED_UP_BYTES = 64 * LMSG_KIB,
    HELD_BATCH_BYTES = LMSG_MIB,
};

/* ---- Coming and going ---- */

void lmsg_connection_leave(lmsg_connection *connection) {
    connection->standing = LMSG_LEAVING;
    connection->deadline_ms = connection->server->now_ms + LEAVING_MS;
    lmsg_feed_stop(&connection->feed);
}

lmsg_connection *lmsg_connection_open(lmsg_server *server, lmsg_endpoint *input,
                                      lmsg_endpoint *output, lmsg_admission admission) {
    lmsg_connection *connection = lmsg_allocate(sizeof *connection);
    if (!connection) {
        lmsg_endpoint_close(output != input ? output : nullptr);
        lmsg_endpoint_close(input);
        return nullptr;
    }
    *connection = (lmsg_connection){
        .next = server->connections, .server = server, .admission = admission, .has_input = true};
    server->connections = connection;
    lmsg_link_open(&connection->link, input, output);
    lmsg_admission_begin(connection);
    return connection;
}

void lmsg_connection_close(lmsg_connection *connection) {
    lmsg_connection **place = &connection->server->connections;
    while (*place != connection) {
        place = &(*place)->next;
    }
    *place = connection->next;
    if (connection->watcher) {
        *connection->watcher = nullptr;
    }
    lmsg_answers_forget(connection);
    if (connection->queue) {
        lmsg_queue_close(connection->queue);
    }
    lmsg_feed_stop(&connection->feed);
    lmsg_link_close(&connection->link);
    lmsg_free(connection);
}

void lmsg_connection_subscribe(lmsg_connection *connection, uint8_t level, uint64_t from,
                               bool lossless) {
    lmsg_feed *feed = &connection->feed;
    const lmsg_rpc_hello hello = lmsg_server_hello(connection->server);
    lmsg_rpc_write_hello(&connection->link.out, &hello);
    if (!feed->history || from != 0) {
        lmsg_feed_start(feed, connection->server->history, from, lossless);
    }
    feed->level = level;
    feed->reader.lossless = lossless;
}

/* ---- Receiving ---- */

bool lmsg_connection_is_backed_up(const lmsg_connection *connection) {
    return connection->link.out.length >= BACKED_UP_BYTES;
}

static bool has_room_for_requests(const lmsg_connection *connection) {
    return connection->standing == LMSG_CLIENT && !lmsg_connection_is_backed_up(connection) &&
           !lmsg_queue_is_full(connection->queue) &&
           (connection->unread_batch || connection->batch_bytes < HELD_BATCH_BYTES);
}

/* A last line with no end may be the stump of a longer command. It is known to be whole only if it
 * is JSON, or if a local client is still waiting for the reply. */
static void take_last_line(lmsg_connection *connection) {
    lmsg_link *link = &connection->link;
    const lmsg_slice line = lmsg_lines_waiting(&link->in);
    lmsg_lines_skip(&link->in, line.length);
    if (lmsg_input_is_json(line) || (link->output && connection->admission == LMSG_ADMIT_OWNER)) {
        lmsg_input_line(connection, line);
    } else if (link->output) {
        lmsg_input_refuse(connection, line, "the line has no end, so it was not run");
    }
}

/* Returns false if there was none. */
static bool take_request(lmsg_connection *connection) {
    lmsg_link *link = &connection->link;
    if (connection->unread_batch) {
        lmsg_input_next_in_batch(connection);
        return true;
    }
    lmsg_slice line;
    const lmsg_lines_status status = lmsg_lines_next(&link->in, &line);
    if (status == LMSG_LINES_LINE) {
        lmsg_input_line(connection, line);
    } else if (status == LMSG_LINES_TOO_LONG) {
        lmsg_input_refuse(connection, line, "the request is longer than the limit of 8 MiB");
    } else if (link->ended && lmsg_lines_waiting(&link->in).length > 0) {
        take_last_line(connection);
    } else {
        return false;
    }
    return true;
}

void lmsg_connection_receive(lmsg_connection *connection) {
    if (connection->standing == LMSG_STRANGER) {
        lmsg_admission_step(connection);
    }
    connection->has_input = connection->standing == LMSG_CLIENT;
    for (size_t i = 0;
         i < REQUESTS_PER_STEP && connection->has_input && has_room_for_requests(connection); i++) {
        connection->has_input = take_request(connection);
    }
    if (connection->standing == LMSG_LEAVING) {
        /* Closing a TCP socket that has unread input would throw away its unsent output. */
        lmsg_lines_free(&connection->link.in);
    }
    lmsg_link_set_reading(&connection->link, !connection->has_input);
}

/* ---- Sending ---- */

static bool can_send_records(const lmsg_connection *connection) {
    return lmsg_feed_is_behind(&connection->feed) && connection->link.output &&
           !lmsg_link_is_busy(&connection->link);
}

static void send_records(lmsg_connection *connection) {
    lmsg_server *server = connection->server;
    lmsg_link *link = &connection->link;
    lmsg_feed *feed = &connection->feed;
    for (size_t i = 0; i < READINGS_PER_STEP && can_send_records(connection); i++) {
        lmsg_link_send(link, lmsg_feed_take(feed, &link->out));
    }
    const bool holds_up = feed->reader.lossless && lmsg_link_is_busy(link);
    const uint64_t stalled_ms = lmsg_feed_stalled_ms(
        feed, holds_up, holds_up ? lmsg_link_progress(link) : 0, server->now_ms);
    /* When the game stops, the backlog can hold the little that is left. */
    if (stalled_ms >= LMSG_FEED_PATIENCE_MS || server->phase != LMSG_SERVER_SERVING) {
        feed->reader.lossless = false;
    }
}

static bool has_all_replies(const lmsg_connection *connection) {
    return !connection->has_input && !connection->held && lmsg_queue_is_idle(connection->queue);
}

static void consider_leaving(lmsg_connection *connection) {
    lmsg_server *server = connection->server;
    lmsg_link *link = &connection->link;
    const bool is_reader = connection->feed.history != nullptr;
    if (server->phase == LMSG_SERVER_DRAINING) {
        if (has_all_replies(connection) && !lmsg_feed_is_behind(&connection->feed)) {
            if (server->says_bye && (is_reader || connection->speaks_json)) {
                lmsg_rpc_write_bye(&link->out, lmsg_history_next_seq(server->history) - 1);
            }
            lmsg_connection_leave(connection);
        }
    } else if (link->ended && !is_reader && has_all_replies(connection)) {
        lmsg_connection_leave(connection);
        connection->deadline_ms = LMSG_NEVER; /* it may take its time over a long reply */
    } else if (link->ended && lmsg_server_is_past(server, connection->deadline_ms)) {
        lmsg_link_probe(link);
        connection->deadline_ms = server->now_ms + PROBE_MS;
    }
}

static bool is_done(const lmsg_connection *connection) {
    lmsg_server *server = connection->server;
    const lmsg_link *link = &connection->link;
    if (server->phase == LMSG_SERVER_DRAINING &&
        (connection->standing == LMSG_STRANGER ||
         lmsg_server_is_past(server, server->stop_by_ms))) {
        return true;
    }
    if (connection->standing == LMSG_LEAVING) {
        return !lmsg_link_is_busy(link) || lmsg_server_is_past(server, connection->deadline_ms);
    }
    return link->ended && !link->output && !connection->has_input;
}

bool lmsg_connection_send(lmsg_connection *connection) {
    bool more_replies = false;
    if (connection->standing == LMSG_CLIENT) {
        if (!connection->link.output) {
            lmsg_feed_stop(&connection->feed);
        }
        send_records(connection);
        more_replies = lmsg_answers_send(connection);
        consider_leaving(connection);
    }
    lmsg_link_flush(&connection->link);
    if (is_done(connection)) {
        lmsg_connection_close(connection);
        return true;
    }
    return (more_replies && !lmsg_connection_is_backed_up(connection)) ||
           can_send_records(connection) ||
           (connection->has_input && has_room_for_requests(connection));
}
