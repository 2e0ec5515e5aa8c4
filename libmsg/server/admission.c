/* Admission. */
#include "server/admission.h"

#include "base/bounds.h"
#include "server/answers.h"
#include "server/input.h"
#include "server/methods.h"
#include "server/token.h"

enum {
    TOKEN_MS = 2000,
    STRANGER_LIMIT = 32, /* beside the clients; one more pushes out the oldest */
    GREETING_LIMIT = 8 * LMSG_TOKEN_LIMIT,
};

static void refuse(lmsg_connection *connection, lmsg_json id, int32_t code, const char *reason) {
    lmsg_answer_error(connection, &(lmsg_route){.style = LMSG_ANSWER_JSON, .id = id}, code, reason);
    lmsg_connection_leave(connection);
}

/* A client that is leaving keeps its place until it has taken its last reply. */
static size_t count_clients(const lmsg_server *server) {
    size_t count = 0;
    for (const lmsg_connection *each = server->connections; each; each = each->next) {
        count += each->queue != nullptr;
    }
    return count;
}

static bool admit(lmsg_connection *connection) {
    lmsg_server *server = connection->server;
    if (connection->admission != LMSG_ADMIT_PIPE && count_clients(server) >= LMSG_CLIENT_LIMIT) {
        refuse(connection, (lmsg_json){}, LMSG_RPC_TOO_MANY_CLIENTS,
               "the game already has 64 clients, which is the limit");
        return false;
    }
    connection->queue = lmsg_queue_open(++server->last_client);
    if (!connection->queue) {
        refuse(connection, (lmsg_json){}, LMSG_RPC_INTERNAL_ERROR, LMSG_NO_MEMORY_REASON);
        return false;
    }
    connection->standing = LMSG_CLIENT;
    connection->deadline_ms = 0;
    connection->link.in.limit = LMSG_REQUEST_LIMIT;
    return true;
}

static void await_token(lmsg_connection *connection) {
    connection->link.in.limit = GREETING_LIMIT;
    size_t strangers = 0;
    for (lmsg_connection *each = connection->server->connections; each; each = each->next) {
        if (each->standing == LMSG_STRANGER && ++strangers > STRANGER_LIMIT) {
            refuse(each, (lmsg_json){}, LMSG_RPC_NOT_AUTHORISED,
                   "too many connections are waiting to give the token");
        }
    }
}

void lmsg_admission_begin(lmsg_connection *connection) {
    const lmsg_admission admission = connection->admission;
    if (admission == LMSG_ADMIT_OTHER_USER) {
        refuse(connection, (lmsg_json){}, LMSG_RPC_NOT_AUTHORISED,
               "only the user who runs the game may connect");
    } else if (admission == LMSG_ADMIT_BY_TOKEN) {
        await_token(connection);
    } else if (admit(connection) && admission == LMSG_ADMIT_PIPE && connection->link.output) {
        lmsg_connection_subscribe(connection, 0, 0, false);
    }
}

void lmsg_admission_step(lmsg_connection *connection) {
    lmsg_server *server = connection->server;
    lmsg_link *link = &connection->link;
    if (connection->deadline_ms == 0) {
        connection->deadline_ms = server->now_ms + TOKEN_MS;
    }
    const lmsg_slice start = lmsg_slice_first(lmsg_lines_waiting(&link->in), 1);
    lmsg_slice line = LMSG_SLICE("");
    const lmsg_lines_status status = lmsg_lines_next(&link->in, &line);
    if (status == LMSG_LINES_NONE && (start.length == 0 || start.data[0] == '{') && !link->ended &&
        !lmsg_server_is_past(server, connection->deadline_ms)) {
        return;
    }
    const lmsg_rpc_message message =
        status == LMSG_LINES_LINE ? lmsg_rpc_read_line(line) : (lmsg_rpc_message){};
    if (message.fault || !lmsg_json_is(message.method, "hello")) {
        refuse(connection, message.id, LMSG_RPC_NOT_AUTHORISED,
               "the first line must be a hello request with the token, within 2 seconds");
    } else if (!lmsg_method_has_token(server, &message)) {
        refuse(connection, message.id, LMSG_RPC_NOT_AUTHORISED,
               "the token is wrong or missing; it is in NAME.PID.token in the runtime folder");
    } else if (admit(connection)) {
        lmsg_input_line(connection, line);
    }
}
