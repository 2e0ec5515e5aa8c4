/* Requests that await their replies. */
#include "client/internal.h"

#include "base/allocate.h"
#include "text/escape.h"

#include <inttypes.h>

enum {
    /* A game that reaches a deadline says so, and "not run" is worth this much more waiting. */
    VERDICT_GRACE_MS = 500,
    ENDING_ROOM = 64, /* for the deadline and the brackets that close a request */
};

struct pending {
    uv_timer_t timer;
    client *client;
    pending *next;
    uint64_t id;
    client_request request; /* its texts are not kept */
    bool is_command;
    bool has_started;
    bool is_overdue;      /* and the game has been asked for its frame */
    bool is_stalled;      /* at its deadline the game was still in `frame` */
    uint64_t frame;       /* the last that was known when it was sent */
    const char *fault;    /* why it cannot be sent */
    uint64_t deadline_ms; /* on our clock */
    lmsg_buffer unsent;   /* the request's line, still open for the deadline */
};

static void free_pending(uv_handle_t *timer) {
    lmsg_free(timer->data);
}

static void answer(pending *waiting, const client_reply *reply) {
    client *self = waiting->client;
    pending *before = nullptr;
    pending **slot = &self->first_pending;
    for (; *slot != waiting; slot = &before->next) {
        before = *slot;
    }
    *slot = waiting->next;
    if (self->last_pending == waiting) {
        self->last_pending = before;
    }
    lmsg_buffer_free(&waiting->unsent);
    uv_close((uv_handle_t *)&waiting->timer, free_pending);
    if (!self->closed && waiting->request.on_reply) {
        waiting->request.on_reply(waiting->request.user, reply);
    }
}

static void time_out(pending *waiting, client_outcome outcome) {
    const char *verdict =
        outcome == CLIENT_NOT_RUN ? "; the command was not run" : "; the command may have run";
    const bool stopped = waiting->client->state == CLIENT_STOPPED;
    lmsg_buffer message = {};
    lmsg_buffer_printf(
        &message, "timed out after %g s%s%s", (double)waiting->request.timeout_ms / 1000,
        stopped ? ", since the game is stopped" : "", waiting->is_command ? verdict : "");
    if (waiting->is_stalled) {
        lmsg_buffer_printf(
            &message, "; the frame has not moved from %" PRIu64 ", so the game is paused or hangs",
            waiting->frame);
    }
    answer(waiting, &(client_reply){.outcome = outcome, .message = lmsg_buffer_text(&message)});
    lmsg_buffer_free(&message);
}

static void on_no_verdict(uv_timer_t *timer) {
    time_out(timer->data, CLIENT_MAY_HAVE_RUN);
}

static void on_frame_told(void *user, const client_reply *reply) {
    pending *oldest = ((client *)user)->first_pending;
    if (oldest && oldest->is_overdue && reply->outcome == CLIENT_DONE) {
        oldest->is_stalled = reply->frame == oldest->frame;
    }
}

static void on_deadline(uv_timer_t *timer) {
    pending *waiting = timer->data;
    if (waiting->unsent.length > 0 || !waiting->is_command) {
        time_out(waiting, CLIENT_NOT_RUN);
        return;
    }
    uv_timer_start(timer, on_no_verdict, waiting->has_started ? 1 : VERDICT_GRACE_MS, 0);
    client *self = waiting->client;
    if (waiting == self->first_pending && !waiting->has_started) {
        waiting->is_overdue = true;
        client_send(self,
                    &(client_request){.method = "hello", .on_reply = on_frame_told, .user = self});
    }
}

static void start_timer(pending *waiting) {
    if (waiting->request.timeout_ms > 0) {
        uv_update_time(waiting->timer.loop);
        uv_timer_start(&waiting->timer, on_deadline, waiting->request.timeout_ms, 0);
    }
}

static void transmit(pending *waiting) {
    const connection *link = &waiting->client->connection;
    waiting->frame = link->frame;
    if (waiting->is_command && waiting->request.timeout_ms > 0) {
        lmsg_json_put_u64(&waiting->unsent, "deadline",
                          waiting->deadline_ms + (uint64_t)link->clock_offset_ms);
    }
    lmsg_rpc_end(&waiting->unsent);
    transport_send(link->transport, &waiting->unsent);
}

void requests_send_held(client *self) {
    for (pending *waiting = self->first_pending; waiting; waiting = waiting->next) {
        if (waiting->unsent.length > 0) {
            transmit(waiting);
        }
    }
}

static void write_params(lmsg_buffer *out, const char *method, const client_request *request) {
    if (request->argv) {
        lmsg_json_write_key(out, strcmp(method, "describe") == 0 ? "names" : "argv");
        lmsg_buffer_append_char(out, '[');
        for (size_t i = 0; i < request->argv_count; i++) {
            lmsg_json_write_comma(out);
            lmsg_json_write_string(out, lmsg_slice_of(request->argv[i]));
        }
        lmsg_buffer_append_char(out, ']');
    } else if (strcmp(method, "exec") == 0 || strcmp(method, "complete") == 0) {
        lmsg_json_put_string(out, "line", request->line);
    }
    if (request->has_frame) {
        lmsg_json_put_u64(out, "at_frame", request->at_frame);
    }
}

/* JSON would change bytes that are not UTF-8, and the game cannot read the id of a line that is too
 * long. */
static const char *find_fault(const client_request *request, size_t length) {
    bool is_text = lmsg_utf8_length(request->line) == request->line.length;
    for (size_t i = 0; i < request->argv_count; i++) {
        const lmsg_slice word = lmsg_slice_of(request->argv[i]);
        is_text &= lmsg_utf8_length(word) == word.length;
    }
    if (!is_text) {
        return "the command is not valid UTF-8; in a line, write such bytes as \"\\xHH\"";
    }
    return length > LMSG_REQUEST_LIMIT ? "the request is longer than the limit of 8 MiB" : nullptr;
}

static void on_fault(uv_timer_t *timer) {
    pending *waiting = timer->data;
    answer(waiting, &(client_reply){.outcome = CLIENT_FAILED, .message = waiting->fault});
}

bool client_send(client *self, const client_request *request) {
    if (self->closed || (client_state_is_over(self->state) && !self->wish.next_run)) {
        return false;
    }
    const char *method = request->method ? request->method : "exec";
    lmsg_buffer line = {};
    lmsg_rpc_begin_request(&line, self->next_id, method);
    write_params(&line, method, request);
    pending *waiting =
        lmsg_buffer_reserve(&line, ENDING_ROOM) ? lmsg_allocate(sizeof *waiting) : nullptr;
    if (!waiting || line.failed) {
        lmsg_buffer_free(&line);
        lmsg_free(waiting);
        return false;
    }
    *waiting = (pending){.client = self,
                         .id = self->next_id++,
                         .request = *request,
                         .is_command = strcmp(method, "exec") == 0,
                         .deadline_ms = client_now_ms() + request->timeout_ms,
                         .fault = find_fault(request, line.length + ENDING_ROOM),
                         .unsent = line};
    *(self->last_pending ? &self->last_pending->next : &self->first_pending) = waiting;
    self->last_pending = waiting;
    uv_timer_init(self->timer.loop, &waiting->timer);
    waiting->timer.data = waiting;
    if (waiting->fault) {
        lmsg_buffer_free(&waiting->unsent);
        uv_timer_start(&waiting->timer, on_fault, 0, 0);
        return true;
    }
    start_timer(waiting);
    if (self->connection.greeted && self->connection.transport) {
        transmit(waiting);
    }
    return true;
}

static pending *find(const client *self, uint64_t id) {
    pending *waiting = self->first_pending;
    while (waiting && waiting->id != id) {
        waiting = waiting->next;
    }
    return waiting;
}

static client_outcome outcome_of(int32_t code) {
    switch (code) {
    case 0:
        return CLIENT_DONE;
    case LMSG_RPC_UNKNOWN_COMMAND:
        return CLIENT_UNKNOWN_COMMAND;
    case LMSG_RPC_TOO_LATE:
        return CLIENT_NOT_RUN;
    default:
        return CLIENT_FAILED;
    }
}

void requests_take_reply(client *self, uint64_t id, const lmsg_rpc_message *message) {
    pending *waiting = find(self, id);
    if (!waiting) {
        return;
    }
    lmsg_rpc_outcome outcome;
    if (!lmsg_rpc_read_outcome(message, &outcome, &self->texts)) {
        outcome = (lmsg_rpc_outcome){.code = LMSG_RPC_FAILED,
                                     .reason = LMSG_SLICE("out of memory for the reply")};
    }
    if (outcome.seq > 0) {
        self->connection.frame = outcome.frame;
    }
    if (outcome.code == LMSG_RPC_TOO_LATE && !waiting->request.has_frame) {
        time_out(waiting, CLIENT_NOT_RUN);
        return;
    }
    lmsg_buffer reason = {};
    lmsg_buffer_append_slice(&reason, outcome.reason);
    const bool has_result = lmsg_json_kind_of(message->result) != LMSG_JSON_ABSENT;
    answer(waiting, &(client_reply){.outcome = outcome_of(outcome.code),
                                    .message = lmsg_buffer_text(&reason),
                                    .output = outcome.output,
                                    .result = has_result ? &message->result : nullptr,
                                    .frame = outcome.frame,
                                    .seq = outcome.seq,
                                    .end_seq = outcome.end_seq});
    lmsg_buffer_free(&reason);
}

void requests_take_output(client *self, lmsg_json params) {
    lmsg_json id;
    uint64_t number;
    lmsg_buffer_clear(&self->texts);
    if (!lmsg_rpc_read_output(params, &id, &self->texts) || !lmsg_json_to_u64(id, &number)) {
        return;
    }
    pending *waiting = find(self, number);
    if (!waiting) {
        return;
    }
    waiting->has_started = true;
    if (waiting->request.renew_timeout) {
        start_timer(waiting);
    }
    if (waiting->request.on_output) {
        waiting->request.on_output(waiting->request.user, lmsg_buffer_slice(&self->texts));
    }
}

void requests_abandon(client *self, const client_reply *reply) {
    /* A callback may send a request for the next run. */
    const uint64_t end_id = self->next_id;
    while (self->first_pending && self->first_pending->id < end_id) {
        answer(self->first_pending, reply);
    }
}
