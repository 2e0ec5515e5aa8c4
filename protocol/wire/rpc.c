/* The JSON-RPC envelope, the reply to exec, and the game's notifications. */
#include "wire/rpc.h"

#include "base/bounds.h"

#define OPENING "{\"jsonrpc\":\"2.0\""

enum {
    ENVELOPE_DEPTH = 4 /* a batch, a reply, its error and the error's data */
};

/* ---- The envelope ---- */

static const char *read_call(lmsg_rpc_message *message) {
    const lmsg_json_kind params = lmsg_json_kind_of(message->params);
    if (lmsg_json_kind_of(message->method) != LMSG_JSON_STRING) {
        return "\"method\" must be a string";
    }
    if (params != LMSG_JSON_ABSENT && params != LMSG_JSON_OBJECT && params != LMSG_JSON_ARRAY) {
        return "\"params\" must be an object or an array";
    }
    message->kind = message->id.text.length ? LMSG_RPC_REQUEST : LMSG_RPC_NOTIFICATION;
    return nullptr;
}

static const char *read_error(lmsg_rpc_message *message, lmsg_json error) {
    int64_t code = 0;
    if (!lmsg_json_to_i64(lmsg_json_member(error, "code"), &code) || code == 0 ||
        code != (int32_t)code) {
        return "an error needs a \"code\"";
    }
    message->kind = LMSG_RPC_ERROR;
    message->code = (int32_t)code;
    message->message = lmsg_json_member(error, "message");
    message->result = lmsg_json_member(error, "data");
    return nullptr;
}

lmsg_rpc_message lmsg_rpc_read(lmsg_json value) {
    lmsg_rpc_message message = {};
    if (lmsg_json_kind_of(value) != LMSG_JSON_OBJECT) {
        message.fault = "a request must be an object";
        return message;
    }
    static const char *const names[] = {"jsonrpc", "id", "method", "params", "result", "error"};
    lmsg_json members[LMSG_COUNT_OF(names)];
    lmsg_json_members(value, names, LMSG_COUNT_OF(names), members);
    const lmsg_json version = members[0];
    const lmsg_json error = members[5];
    message = (lmsg_rpc_message){
        .id = members[1], .method = members[2], .params = members[3], .result = members[4]};
    const lmsg_json_kind id = lmsg_json_kind_of(message.id);
    if (id == LMSG_JSON_BOOL || id == LMSG_JSON_ARRAY || id == LMSG_JSON_OBJECT) {
        message.id = (lmsg_json){};
        message.fault = "\"id\" must be a string, a number or null";
    } else if (!lmsg_json_is(version, "2.0")) {
        message.fault = "\"jsonrpc\" must be \"2.0\"";
    } else if (message.method.text.length || !(error.text.length || message.result.text.length)) {
        message.fault = read_call(&message);
    } else if (error.text.length) {
        message.fault = read_error(&message, error);
    } else {
        message.kind = LMSG_RPC_RESULT;
    }
    return message;
}

lmsg_rpc_message lmsg_rpc_read_line(lmsg_slice line) {
    lmsg_json value;
    lmsg_json_error error;
    return lmsg_json_parse_to_depth(line, LMSG_DEPTH_LIMIT + ENVELOPE_DEPTH, &value, &error)
               ? lmsg_rpc_read(value)
               : (lmsg_rpc_message){.fault = error.cause};
}

static void begin_params(lmsg_buffer *out, const char *method) {
    lmsg_json_put_string(out, "method", lmsg_slice_of(method));
    lmsg_buffer_append_text(out, ",\"params\":{");
}

void lmsg_rpc_begin_request(lmsg_buffer *out, uint64_t id, const char *method) {
    lmsg_buffer_append_text(out, OPENING);
    lmsg_json_put_u64(out, "id", id);
    begin_params(out, method);
}

void lmsg_rpc_begin_notification(lmsg_buffer *out, const char *method) {
    lmsg_buffer_append_text(out, OPENING);
    begin_params(out, method);
}

void lmsg_rpc_end(lmsg_buffer *out) {
    lmsg_buffer_append_text(out, "}}\n");
}

/* A NUL would be written as \u0000, for which the other end would refuse the whole line. */
static void put_readable_string(lmsg_buffer *out, const char *name, lmsg_slice text) {
    lmsg_json_write_key(out, name);
    lmsg_buffer_append_char(out, '"');
    while (text.length > 0) {
        const size_t length = text.length;
        const lmsg_slice piece = lmsg_slice_split(&text, '\0');
        lmsg_json_write_characters(out, piece);
        if (piece.length < length) {
            lmsg_buffer_append_text(out, "\\ufffd");
        }
    }
    lmsg_buffer_append_char(out, '"');
}

static void begin_reply(lmsg_buffer *out, lmsg_json id, const char *member) {
    lmsg_buffer_append_text(out, OPENING ",\"id\":");
    lmsg_json_write_value(out, id);
    lmsg_json_write_key(out, member);
}

static void begin_error(lmsg_buffer *out, lmsg_json id, int32_t code, lmsg_slice message) {
    begin_reply(out, id, "error");
    lmsg_buffer_append_text(out, "{\"code\":");
    lmsg_json_write_i64(out, code);
    put_readable_string(out, "message", message);
}

void lmsg_rpc_begin_result(lmsg_buffer *out, lmsg_json id) {
    begin_reply(out, id, "result");
}

void lmsg_rpc_write_error(lmsg_buffer *out, lmsg_json id, int32_t code, lmsg_slice message) {
    begin_error(out, id, code, message);
    lmsg_buffer_append_text(out, "}}");
}

/* ---- The reply to exec ---- */

void lmsg_rpc_write_outcome(lmsg_buffer *out, lmsg_json id, const lmsg_rpc_outcome *outcome) {
    if (outcome->code == 0) {
        lmsg_rpc_begin_result(out, id);
    } else {
        begin_error(out, id, outcome->code, outcome->reason);
        lmsg_json_write_key(out, "data");
    }
    lmsg_buffer_append_char(out, '{');
    put_readable_string(out, "output", outcome->output);
    if (outcome->value.text.length > 0) {
        lmsg_json_write_key(out, "value");
        lmsg_json_write_value(out, outcome->value);
    }
    lmsg_json_put_u64(out, "frame", outcome->frame);
    lmsg_json_put_u64(out, "seq", outcome->seq);
    lmsg_json_put_u64(out, "end_seq", outcome->end_seq);
    lmsg_buffer_append_text(out, outcome->code == 0 ? "}}" : "}}}");
}

/* 0 if the member is missing or no whole number. */
static uint64_t number_in(lmsg_json object, const char *name) {
    uint64_t number = 0;
    lmsg_json_to_u64(lmsg_json_member(object, name), &number);
    return number;
}

/* Keeps the strings' contents in `texts`, each terminated. What is no string reads as empty. */
static bool read_texts(const lmsg_json *strings, lmsg_slice *const *slices, size_t count,
                       lmsg_buffer *texts) {
    lmsg_buffer_clear(texts);
    for (size_t i = 0; i < count; i++) {
        if (!lmsg_json_to_text(strings[i], texts) &&
            lmsg_json_kind_of(strings[i]) == LMSG_JSON_STRING) {
            return false;
        }
        lmsg_buffer_append_char(texts, '\0');
    }
    lmsg_slice rest = lmsg_buffer_slice(texts);
    for (size_t i = 0; i < count; i++) {
        *slices[i] = lmsg_slice_split(&rest, '\0');
    }
    return !texts->failed;
}

bool lmsg_rpc_read_outcome(const lmsg_rpc_message *reply, lmsg_rpc_outcome *outcome,
                           lmsg_buffer *texts) {
    *outcome = (lmsg_rpc_outcome){.code = reply->code,
                                  .value = lmsg_json_member(reply->result, "value"),
                                  .frame = number_in(reply->result, "frame"),
                                  .seq = number_in(reply->result, "seq"),
                                  .end_seq = number_in(reply->result, "end_seq")};
    const lmsg_json strings[] = {reply->message, lmsg_json_member(reply->result, "output")};
    lmsg_slice *const slices[] = {&outcome->reason, &outcome->output};
    return read_texts(strings, slices, LMSG_COUNT_OF(strings), texts);
}

/* ---- Notifications ---- */

static void put_hello(lmsg_buffer *out, const lmsg_rpc_hello *hello) {
    lmsg_json_put_u64(out, "protocol", hello->protocol);
    lmsg_json_put_string(out, "name", hello->name);
    lmsg_json_put_u64(out, "pid", hello->pid);
    lmsg_json_put_string(out, "run", hello->run);
    lmsg_json_put_u64(out, "clock", hello->clock);
    lmsg_json_put_u64(out, "frame", hello->frame);
    lmsg_json_put_u64(out, "next_seq", hello->next_seq);
    if (hello->address.length > 0) {
        lmsg_json_put_string(out, "address", hello->address);
    }
    if (hello->recorder.length > 0) {
        lmsg_json_put_string(out, "recorder", hello->recorder);
    }
    if (hello->listen.text.length > 0) {
        lmsg_json_write_key(out, "listen");
        lmsg_json_write_value(out, hello->listen);
    }
}

void lmsg_rpc_write_hello(lmsg_buffer *out, const lmsg_rpc_hello *hello) {
    lmsg_rpc_begin_notification(out, "hello");
    put_hello(out, hello);
    lmsg_rpc_end(out);
}

void lmsg_rpc_write_hello_result(lmsg_buffer *out, lmsg_json id, const lmsg_rpc_hello *hello) {
    lmsg_rpc_begin_result(out, id);
    lmsg_buffer_append_char(out, '{');
    put_hello(out, hello);
    lmsg_buffer_append_text(out, "}}");
}

bool lmsg_rpc_read_hello(lmsg_json params, lmsg_rpc_hello *hello, lmsg_buffer *texts) {
    *hello = (lmsg_rpc_hello){.protocol = number_in(params, "protocol"),
                              .pid = (uint32_t)number_in(params, "pid"),
                              .clock = number_in(params, "clock"),
                              .frame = number_in(params, "frame"),
                              .next_seq = number_in(params, "next_seq"),
                              .listen = lmsg_json_member(params, "listen")};
    const lmsg_json strings[] = {lmsg_json_member(params, "name"), lmsg_json_member(params, "run"),
                                 lmsg_json_member(params, "address"),
                                 lmsg_json_member(params, "recorder")};
    lmsg_slice *const slices[] = {&hello->name, &hello->run, &hello->address, &hello->recorder};
    return read_texts(strings, slices, LMSG_COUNT_OF(strings), texts) && hello->protocol > 0;
}

void lmsg_rpc_write_gap(lmsg_buffer *out, lmsg_rpc_gap gap) {
    lmsg_rpc_begin_notification(out, "gap");
    lmsg_json_put_u64(out, "from", gap.from);
    lmsg_json_put_u64(out, "to", gap.from + gap.count - 1);
    lmsg_json_put_u64(out, "count", gap.count);
    if (gap.aged_out) {
        lmsg_json_put_bool(out, "aged_out", true);
    }
    lmsg_rpc_end(out);
}

bool lmsg_rpc_read_gap(lmsg_json params, lmsg_rpc_gap *gap) {
    *gap = (lmsg_rpc_gap){.from = number_in(params, "from"), .count = number_in(params, "count")};
    lmsg_json_to_bool(lmsg_json_member(params, "aged_out"), &gap->aged_out);
    return gap->from > 0 && gap->count > 0 && gap->count <= UINT64_MAX - gap->from;
}

void lmsg_rpc_write_output(lmsg_buffer *out, lmsg_json id, lmsg_slice text) {
    lmsg_rpc_begin_notification(out, "output");
    lmsg_json_write_key(out, "id");
    lmsg_json_write_value(out, id);
    put_readable_string(out, "text", text);
    lmsg_rpc_end(out);
}

bool lmsg_rpc_read_output(lmsg_json params, lmsg_json *id, lmsg_buffer *text) {
    *id = lmsg_json_member(params, "id");
    return lmsg_json_to_text(lmsg_json_member(params, "text"), text);
}

void lmsg_rpc_write_bye(lmsg_buffer *out, uint64_t end_seq) {
    lmsg_rpc_begin_notification(out, "bye");
    lmsg_json_put_u64(out, "end_seq", end_seq);
    lmsg_rpc_end(out);
}

bool lmsg_rpc_read_bye(lmsg_json params, uint64_t *end_seq) {
    return lmsg_json_to_u64(lmsg_json_member(params, "end_seq"), end_seq);
}
