/* Answers. A request's route travels through its queue as the tag: the struct, then the id. */
#include "server/answers.h"

#include "base/allocate.h"
#include "base/bounds.h"
#include "text/escape.h"

#define TOO_LONG_REASON "the reply is longer than the limit of 64 MiB"

enum {
    HOLD_MS = 50 /* the longest that a reply waits behind a reader's backlog */
};

/* ---- Batches ---- */

bool lmsg_batch_open(lmsg_connection *connection, lmsg_json requests) {
    lmsg_batch *batch = lmsg_allocate(sizeof *batch);
    if (!batch) {
        return false;
    }
    *batch = (lmsg_batch){connection->batches, &connection->batches, requests, .awaited = 1};
    if (batch->next) {
        batch->next->place = &batch->next;
    }
    connection->batches = connection->unread_batch = batch;
    return true;
}

static void drop_replies(lmsg_connection *connection, lmsg_batch *batch) {
    connection->batch_bytes -= batch->replies.length;
    lmsg_buffer_free(&batch->replies);
}

static void free_batch(lmsg_connection *connection, lmsg_batch *batch) {
    *batch->place = batch->next;
    if (batch->next) {
        batch->next->place = batch->place;
    }
    drop_replies(connection, batch);
    lmsg_free(batch);
}

void lmsg_batch_release(lmsg_connection *connection, lmsg_batch *batch) {
    if (--batch->awaited > 0) {
        return;
    }
    lmsg_buffer *out = &connection->link.out;
    if (batch->too_long || batch->replies.failed) {
        lmsg_answer_error(connection, &(lmsg_route){.style = LMSG_ANSWER_JSON},
                          LMSG_RPC_INTERNAL_ERROR,
                          batch->too_long ? TOO_LONG_REASON : LMSG_NO_MEMORY_REASON);
    } else if (batch->replies.length > 0) {
        lmsg_buffer_append_char(out, '[');
        lmsg_buffer_append_slice(out, lmsg_buffer_slice(&batch->replies));
        lmsg_buffer_append_text(out, "]\n");
    }
    free_batch(connection, batch);
}

/* ---- JSON ---- */

lmsg_answer lmsg_answer_begin(lmsg_connection *connection, const lmsg_route *route) {
    lmsg_buffer *out = route->batch ? &route->batch->replies : &connection->link.out;
    const lmsg_answer answer = {out, out->length};
    if (route->batch) {
        lmsg_json_write_comma(out);
    }
    return answer;
}

void lmsg_answer_end(lmsg_connection *connection, const lmsg_route *route, lmsg_answer answer) {
    lmsg_batch *batch = route->batch;
    if (route->style == LMSG_ANSWER_NONE || (batch && batch->too_long)) {
        answer.out->length = answer.start;
    } else if (!batch) {
        lmsg_buffer_append_char(answer.out, '\n');
    } else {
        connection->batch_bytes += answer.out->length - answer.start;
        if (answer.out->length + strlen("[]") > LMSG_REPLY_LIMIT) {
            batch->too_long = true;
            drop_replies(connection, batch);
        }
    }
}

void lmsg_answer_error(lmsg_connection *connection, const lmsg_route *route, int32_t code,
                       const char *reason) {
    const lmsg_answer answer = lmsg_answer_begin(connection, route);
    lmsg_rpc_write_error(answer.out, route->id, code, lmsg_slice_of(reason));
    lmsg_answer_end(connection, route, answer);
}

static void write_json(lmsg_buffer *out, lmsg_json id, const lmsg_reply *reply) {
    const size_t start = out->length;
    const bool ran_commands = reply->kind == LMSG_REQUEST_LINE || reply->kind == LMSG_REQUEST_ARGV;
    lmsg_rpc_outcome outcome = {(int32_t)reply->outcome, reply->error, reply->output,
                                {reply->value},          reply->frame, reply->seq,
                                reply->end_seq};
    if (ran_commands || reply->outcome != LMSG_OUTCOME_OK) {
        lmsg_rpc_write_outcome(out, id, &outcome);
    } else {
        lmsg_rpc_begin_result(out, id);
        lmsg_buffer_append_slice(out, reply->value);
        lmsg_buffer_append_char(out, '}');
    }
    /* Escaping can take a reply past the limit. */
    if (out->length - start > LMSG_REPLY_LIMIT) {
        out->length = start;
        outcome = (lmsg_rpc_outcome){LMSG_RPC_FAILED, LMSG_SLICE(TOO_LONG_REASON),
                                     .frame = reply->frame, reply->seq, reply->end_seq};
        lmsg_rpc_write_outcome(out, id, &outcome);
    }
}

/* ---- Plain ---- */

/* This goes to a terminal, so control characters are escaped. Backslashes are not, because output
 * that is in command syntax must stay fit to send back. */
static void write_plain_line(lmsg_buffer *out, const char *prefix, lmsg_slice text) {
    lmsg_buffer_append_text(out, prefix);
    size_t start = 0;
    for (size_t i = 0; i < text.length; i++) {
        if (text.data[i] == '\\' || text.data[i] == '\t') {
            lmsg_escape(out, (lmsg_slice){text.data + start, i - start});
            lmsg_buffer_append_char(out, text.data[i]);
            start = i + 1;
        }
    }
    lmsg_escape(out, lmsg_slice_after(text, start));
    lmsg_buffer_append_char(out, '\n');
}

static void write_plain_output(lmsg_buffer *out, lmsg_slice lines) {
    while (lines.length > 0) {
        write_plain_line(out, "> ", lmsg_slice_split(&lines, '\n'));
    }
}

static void answer_plainly(lmsg_connection *connection, const lmsg_route *route,
                           const lmsg_reply *reply) {
    lmsg_buffer *out = &connection->link.out;
    if (route->style == LMSG_ANSWER_PLAIN_REFUSAL) {
        write_plain_line(out, "error: ", route->id.text);
    } else if (route->style == LMSG_ANSWER_PLAIN_SUBSCRIBE) {
        lmsg_buffer_append_text(out, "ok\n");
        lmsg_connection_subscribe(connection, route->level, 0, false);
    } else {
        write_plain_output(out, reply->output);
        write_plain_line(out, reply->outcome == LMSG_OUTCOME_OK ? "ok" : "error: ", reply->error);
    }
}

/* ---- Through the queue ---- */

static bool is_plain(const lmsg_route *route) {
    return route->style >= LMSG_ANSWER_PLAIN;
}

void lmsg_answer_later(lmsg_connection *connection, const lmsg_route *route, lmsg_request request) {
    lmsg_buffer *tag = &connection->server->tag;
    lmsg_buffer_clear(tag);
    lmsg_buffer_append(tag, route, sizeof *route);
    lmsg_buffer_append_slice(tag, route->id.text);
    request.tag = lmsg_buffer_slice(tag);
    if (!tag->failed && lmsg_queue_submit(connection->queue, &request)) {
        if (route->batch) {
            route->batch->awaited++;
        }
    } else if (is_plain(route)) {
        /* An error now would be taken for the reply to an earlier line, so this hangs up. */
        connection->link.out.failed = true;
    } else {
        lmsg_answer_error(connection, route, LMSG_RPC_INTERNAL_ERROR, LMSG_NO_MEMORY_REASON);
    }
}

static lmsg_route route_of(lmsg_slice tag) {
    lmsg_route route;
    memcpy(&route, tag.data, sizeof route);
    route.id.text = lmsg_slice_after(tag, sizeof route);
    return route;
}

static bool send_progress(lmsg_connection *connection) {
    lmsg_buffer lines = {};
    lmsg_slice tag;
    const bool any = lmsg_queue_take_progress(connection->queue, &lines, &tag);
    const lmsg_route route = any ? route_of(tag) : (lmsg_route){.style = LMSG_ANSWER_NONE};
    lmsg_buffer *out = &connection->link.out;
    if (route.style == LMSG_ANSWER_JSON) {
        lmsg_rpc_write_output(out, route.id, lmsg_buffer_slice(&lines));
    } else if (is_plain(&route)) {
        write_plain_output(out, lmsg_buffer_slice(&lines));
    }
    out->failed |= lines.failed;
    lmsg_buffer_free(&lines);
    return any;
}

static void send_reply(lmsg_connection *connection, const lmsg_reply *reply) {
    const lmsg_route route = route_of(reply->tag);
    if (is_plain(&route)) {
        answer_plainly(connection, &route, reply);
    } else if (route.style == LMSG_ANSWER_JSON) {
        const lmsg_answer answer = lmsg_answer_begin(connection, &route);
        write_json(answer.out, route.id, reply);
        lmsg_answer_end(connection, &route, answer);
    }
    if (route.batch) {
        lmsg_batch_release(connection, route.batch);
    }
}

/* A subscriber gets a command's records before its reply. One that is far behind makes the first
 * reply wait a moment, and no others until it has caught up. */
static bool must_wait(lmsg_connection *connection, const lmsg_reply *reply) {
    lmsg_server *server = connection->server;
    if (!connection->feed.history || connection->feed.reader.seq > reply->end_seq) {
        connection->hold_until_ms = 0;
        return false;
    }
    if (connection->hold_until_ms == 0) {
        connection->hold_until_ms = server->now_ms + HOLD_MS;
    }
    return server->phase == LMSG_SERVER_SERVING &&
           !lmsg_server_is_past(server, connection->hold_until_ms);
}

bool lmsg_answers_send(lmsg_connection *connection) {
    while (!lmsg_connection_is_backed_up(connection)) {
        if (!connection->held && send_progress(connection)) {
            continue;
        }
        if (!connection->held) {
            connection->held = lmsg_queue_take_reply(connection->queue);
        }
        if (!connection->held || must_wait(connection, connection->held)) {
            return false;
        }
        send_reply(connection, connection->held);
        lmsg_reply_free(connection->held);
        connection->held = nullptr;
    }
    return true;
}

void lmsg_answers_forget(lmsg_connection *connection) {
    if (connection->held) {
        lmsg_reply_free(connection->held);
    }
    for (lmsg_batch *batch = connection->batches, *next; batch; batch = next) {
        next = batch->next;
        free_batch(connection, batch);
    }
}
