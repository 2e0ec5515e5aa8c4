/* The JSON-RPC methods and their parameters. */
#include "server/methods.h"

#include "base/bounds.h"
#include "base/level.h"
#include "server/token.h"

enum {
    PARAMETER_LIMIT = 4,
    KEPT_SCRATCH = 64 * LMSG_KIB,
};
constexpr double NS_PER_MS = 1e6;

typedef struct call {
    lmsg_connection *connection;
    lmsg_route route;
    lmsg_json parameters[PARAMETER_LIMIT]; /* in the order of the method's table row */
    lmsg_buffer *text;                     /* empty scratch space */
} call;

static bool is_given(lmsg_json value) {
    return lmsg_json_kind_of(value) > LMSG_JSON_NULL;
}

/* ---- Methods. Each returns what is wrong with its parameters, or null. ---- */

static const char *submit(const call *self, lmsg_request request) {
    request.text = lmsg_buffer_slice(self->text);
    if (self->text->failed) {
        lmsg_answer_error(self->connection, &self->route, LMSG_RPC_INTERNAL_ERROR,
                          LMSG_NO_MEMORY_REASON);
    } else {
        lmsg_answer_later(self->connection, &self->route, request);
    }
    return nullptr;
}

/* False only if it is no string: running out of memory shows in `out`. */
static bool take_string(lmsg_json value, lmsg_buffer *out) {
    const bool is_string = lmsg_json_kind_of(value) == LMSG_JSON_STRING;
    out->failed |= is_string && !lmsg_json_to_text(value, out);
    return is_string;
}

/* Appends each string of an array, and a zero byte after it. */
static bool take_strings(lmsg_json array, lmsg_buffer *out) {
    lmsg_json item;
    for (size_t at = 0; lmsg_json_next(array, &at, nullptr, &item);) {
        if (!take_string(item, out)) {
            return false;
        }
        lmsg_buffer_append_char(out, '\0');
    }
    return lmsg_json_kind_of(array) == LMSG_JSON_ARRAY;
}

static const char *call_hello(const call *self) {
    const lmsg_rpc_hello hello = lmsg_server_hello(self->connection->server);
    const lmsg_answer answer = lmsg_answer_begin(self->connection, &self->route);
    lmsg_rpc_write_hello_result(answer.out, self->route.id, &hello);
    lmsg_answer_end(self->connection, &self->route, answer);
    return nullptr;
}

static const char *call_exec(const call *self) {
    const lmsg_json line = self->parameters[0];
    const lmsg_json argv = self->parameters[1];
    lmsg_request request = {.kind = is_given(line) ? LMSG_REQUEST_LINE : LMSG_REQUEST_ARGV,
                            .has_deadline = is_given(self->parameters[2]),
                            .has_frame = is_given(self->parameters[3])};
    if (is_given(line) == is_given(argv)) {
        return "exec takes either \"line\" or \"argv\"";
    }
    if (is_given(line) && !take_string(line, self->text)) {
        return "\"line\" must be a string";
    }
    if (is_given(argv) &&
        (!take_strings(argv, self->text) || (self->text->length == 0 && !self->text->failed))) {
        return "\"argv\" must be an array of one or more strings";
    }
    double deadline_ms = 0;
    if (request.has_deadline && !lmsg_json_to_double(self->parameters[2], &deadline_ms)) {
        return "\"deadline\" must be a number of milliseconds, on the clock that hello gives";
    }
    request.deadline_ns = (uint64_t)LMSG_MIN(LMSG_MAX(deadline_ms, 0) * NS_PER_MS, 0x1p63);
    if (request.has_frame && !lmsg_json_to_u64(self->parameters[3], &request.at_frame)) {
        return "\"at_frame\" must be a frame's number";
    }
    return submit(self, request);
}

static const char *call_subscribe(const call *self) {
    const lmsg_json level_name = self->parameters[0];
    uint8_t level = 0;
    uint64_t from = 0;
    bool lossless = false;
    if (is_given(level_name) &&
        !lmsg_level_parse(take_string(level_name, self->text) ? lmsg_buffer_slice(self->text)
                                                              : level_name.text,
                          &level)) {
        return "\"level\" must be " LMSG_LEVEL_CHOICES;
    }
    if (is_given(self->parameters[1]) && !lmsg_json_to_u64(self->parameters[1], &from)) {
        return "\"from\" must be a record's seq";
    }
    if (is_given(self->parameters[2]) && !lmsg_json_to_bool(self->parameters[2], &lossless)) {
        return "\"lossless\" must be true or false";
    }
    const lmsg_answer answer = lmsg_answer_begin(self->connection, &self->route);
    lmsg_rpc_begin_result(answer.out, self->route.id);
    lmsg_buffer_append_char(answer.out, '{');
    lmsg_json_put_u64(answer.out, "seq",
                      lmsg_history_next_seq(self->connection->server->history) - 1);
    lmsg_buffer_append_text(answer.out, "}}");
    lmsg_answer_end(self->connection, &self->route, answer);
    lmsg_connection_subscribe(self->connection, level,
                              is_given(self->parameters[1]) ? LMSG_MAX(from, 1) : 0, lossless);
    return nullptr;
}

static const char *call_complete(const call *self) {
    return take_string(self->parameters[0], self->text)
               ? submit(self, (lmsg_request){.kind = LMSG_REQUEST_COMPLETE})
               : "\"line\" must be a string";
}

static const char *call_describe(const call *self) {
    return !is_given(self->parameters[0]) || take_strings(self->parameters[0], self->text)
               ? submit(self, (lmsg_request){.kind = LMSG_REQUEST_DESCRIBE})
               : "\"names\" must be an array of strings";
}

typedef struct method {
    const char *name;
    const char *(*run)(const call *self);
    const char *parameters[PARAMETER_LIMIT];
} method;

static const method methods[] = {
    {"exec", call_exec, {"line", "argv", "deadline", "at_frame"}},
    {"hello", call_hello, {"token"}},
    {"subscribe", call_subscribe, {"level", "from", "lossless"}},
    {"complete", call_complete, {"line"}},
    {"describe", call_describe, {"names"}},
};

/* ---- Calling them ---- */

static const method *find_method(lmsg_json name) {
    for (size_t i = 0; i < LMSG_COUNT_OF(methods); i++) {
        if (lmsg_json_is(name, methods[i].name)) {
            return &methods[i];
        }
    }
    return nullptr;
}

/* Parameters come by name, or by position in an array. */
static void read_parameters(const method *called, lmsg_json params, lmsg_json *values) {
    size_t count = 0;
    while (count < PARAMETER_LIMIT && called->parameters[count]) {
        count++;
    }
    if (lmsg_json_kind_of(params) == LMSG_JSON_OBJECT) {
        lmsg_json_members(params, called->parameters, count, values);
        return;
    }
    for (size_t at = 0, i = 0; i < count && lmsg_json_next(params, &at, nullptr, &values[i]); i++) {
    }
}

bool lmsg_method_has_token(const lmsg_server *server, const lmsg_rpc_message *hello) {
    lmsg_json parameters[PARAMETER_LIMIT] = {};
    read_parameters(find_method(hello->method), hello->params, parameters);
    lmsg_buffer offered = {};
    const bool matches = lmsg_json_to_text(parameters[0], &offered) &&
                         lmsg_token_matches(server, lmsg_slice_trim(lmsg_buffer_slice(&offered)));
    lmsg_buffer_free(&offered);
    return matches;
}

static void trim_scratch(lmsg_buffer *scratch) {
    if (scratch->capacity > KEPT_SCRATCH) {
        lmsg_buffer_free(scratch);
    }
    lmsg_buffer_clear(scratch);
}

void lmsg_method_call(lmsg_connection *connection, lmsg_json value, lmsg_batch *batch) {
    const lmsg_rpc_message message = lmsg_rpc_read(value);
    const bool is_notification = message.kind == LMSG_RPC_NOTIFICATION;
    call self = {.connection = connection,
                 .route = {.style = is_notification ? LMSG_ANSWER_NONE : LMSG_ANSWER_JSON,
                           .batch = batch,
                           .id = message.id},
                 .text = &connection->server->text};
    if (message.kind != LMSG_RPC_REQUEST && !is_notification) {
        lmsg_answer_error(connection, &self.route, LMSG_RPC_INVALID_REQUEST,
                          message.fault ? message.fault : "a request needs a \"method\"");
        return;
    }
    const method *called = find_method(message.method);
    if (!called) {
        lmsg_answer_error(connection, &self.route, LMSG_RPC_NO_METHOD,
                          "no such method; use hello, exec, subscribe, complete or describe");
        return;
    }
    read_parameters(called, message.params, self.parameters);
    const char *fault = called->run(&self);
    if (fault) {
        lmsg_answer_error(connection, &self.route, LMSG_RPC_INVALID_PARAMS, fault);
    }
    trim_scratch(self.text);
    trim_scratch(&connection->server->tag);
}
