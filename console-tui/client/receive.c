/* Reading what a game sends: blocks of records, replies and notifications. */
#include "client/internal.h"

static bool starts_record(char first) {
    return first >= '0' && first <= '9';
}

/* Where the first line that starts with a brace begins, or the end. On a socket a game sends us
 * nothing but those and records, so this finds the end of a block without visiting its lines. */
static const char *find_message(const char *at, const char *end) {
    while ((at = memchr(at, '{', (size_t)(end - at))) && at[-1] != '\n') {
        at = memchr(at, '\n', (size_t)(end - at));
        if (!at) {
            break;
        }
    }
    return at ? at : end;
}

/* The same for any line that is no record: a FIFO also carries the plain replies to `echo`. */
static const char *find_other(const char *at, const char *end) {
    while (at < end && starts_record(*at)) {
        const char *line_end = memchr(at, '\n', (size_t)(end - at));
        at = line_end ? line_end + 1 : end;
    }
    return at;
}

/* The whole record lines at the front of the input. */
static lmsg_slice front_records(const connection *link) {
    const lmsg_slice waiting = lmsg_lines_waiting(&link->input);
    if (waiting.length == 0 || link->input.skipping || !starts_record(waiting.data[0])) {
        return LMSG_SLICE("");
    }
    const char *end = waiting.data + waiting.length;
    end = link->kind == LMSG_TRANSPORT_FIFO ? find_other(waiting.data, end)
                                            : find_message(waiting.data, end);
    while (end > waiting.data && end[-1] != '\n') {
        end--;
    }
    return (lmsg_slice){waiting.data, (size_t)(end - waiting.data)};
}

static void take_notification(client *self, const lmsg_rpc_message *message) {
    connection *link = &self->connection;
    lmsg_rpc_gap gap;
    if (lmsg_json_is(message->method, "output")) {
        requests_take_output(self, message->params);
    } else if (lmsg_json_is(message->method, "bye")) {
        link->said_bye = lmsg_rpc_read_bye(message->params, &link->end_seq);
    } else if (lmsg_json_is(message->method, "gap") && link->subscribed &&
               lmsg_rpc_read_gap(message->params, &gap)) {
        /* New records that aged out between the greeting and the subscription were wanted. */
        gap.aged_out &= self->settings.records == CLIENT_ALL_RECORDS;
        ledger_take_gap(&self->ledger, gap);
    }
}

static void take_refusal(client *self, const lmsg_rpc_message *message) {
    lmsg_buffer_clear(&self->connection.refusal);
    lmsg_json_to_text(message->message, &self->connection.refusal);
    watch_connection_end(self, UV_EACCES);
}

static void take_reply(client *self, const lmsg_rpc_message *message) {
    connection *link = &self->connection;
    uint64_t id = 0;
    const bool has_id = lmsg_json_to_u64(message->id, &id);
    if (has_id && id != link->hello_id && id != link->hello_id + 1) {
        requests_take_reply(self, id, message);
    } else if (message->kind == LMSG_RPC_ERROR) {
        /* What a FIFO's last client left half written is refused with no id, and is not ours. */
        if (has_id || link->kind != LMSG_TRANSPORT_FIFO) {
            take_refusal(self, message);
        }
    } else if (id == link->hello_id && !link->greeted) {
        attach_take_hello(self, message->result);
    } else if (id == link->hello_id + 1) {
        link->subscribed = link->greeted;
    }
}

static void take_line(client *self, lmsg_slice line) {
    const lmsg_rpc_message message = lmsg_rpc_read_line(line);
    if (message.kind == LMSG_RPC_NOTIFICATION) {
        take_notification(self, &message);
    } else if (message.kind == LMSG_RPC_RESULT || message.kind == LMSG_RPC_ERROR) {
        take_reply(self, &message);
    }
}

void receive_input(void *user) {
    client *self = user;
    connection *link = &self->connection;
    self->quiet_ticks = 0;
    while (link->transport) {
        const lmsg_slice records = front_records(link);
        if (records.length > 0) {
            lmsg_lines_skip(&link->input, records.length);
            /* A FIFO streams unasked, from a place that we did not choose. */
            if (link->subscribed) {
                ledger_take_lines(&self->ledger, records);
            }
            continue;
        }
        lmsg_slice line;
        const lmsg_lines_status status = lmsg_lines_next(&link->input, &line);
        if (status == LMSG_LINES_NONE) {
            return;
        }
        if (status == LMSG_LINES_LINE) {
            take_line(self, line);
        }
    }
}
