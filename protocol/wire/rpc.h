/* The JSON-RPC 2.0 envelope and the messages that both ends know. Any thread. What is read borrows
 * the line it was read from. docs/protocol.md describes the wire. */
#ifndef LMSG_WIRE_RPC_H
#define LMSG_WIRE_RPC_H

#include "wire/json.h"

enum {
    LMSG_RPC_FAILED = 1,
    LMSG_RPC_UNKNOWN_COMMAND = 2,
    LMSG_RPC_TOO_LATE = 3, /* past its deadline or frame, and not run */
    LMSG_RPC_NOT_AUTHORISED = 4,
    LMSG_RPC_PARSE_ERROR = -32700,
    LMSG_RPC_INVALID_REQUEST = -32600,
    LMSG_RPC_NO_METHOD = -32601,
    LMSG_RPC_INVALID_PARAMS = -32602,
    LMSG_RPC_INTERNAL_ERROR = -32603,
    LMSG_RPC_TOO_MANY_CLIENTS = -32000, /* with a null id, and then the game hangs up */
};

/* ---- Reading ---- */

typedef enum lmsg_rpc_kind {
    LMSG_RPC_INVALID,
    LMSG_RPC_REQUEST,
    LMSG_RPC_NOTIFICATION,
    LMSG_RPC_RESULT,
    LMSG_RPC_ERROR,
} lmsg_rpc_kind;

/* Members that the message lacks are absent. */
typedef struct lmsg_rpc_message {
    lmsg_rpc_kind kind;
    const char *fault; /* why it is invalid */
    lmsg_json id;      /* a string, a number or null */
    lmsg_json method;  /* a string: compare it with lmsg_json_is */
    lmsg_json params;
    lmsg_json result;  /* or an error's `data` */
    int32_t code;      /* an error's, else 0 */
    lmsg_json message; /* an error's, a string */
} lmsg_rpc_message;

/* Takes apart one message, which may be an item of a batch. */
lmsg_rpc_message lmsg_rpc_read(lmsg_json value);

/* The same for a line from a game or a log file. One that is no JSON is LMSG_RPC_INVALID. */
lmsg_rpc_message lmsg_rpc_read_line(lmsg_slice line);

/* ---- Writing ---- */

/* Each opens a line and its `params`. Add members with lmsg_json_put_*, then call lmsg_rpc_end. */
void lmsg_rpc_begin_request(lmsg_buffer *out, uint64_t id, const char *method);
void lmsg_rpc_begin_notification(lmsg_buffer *out, const char *method);
void lmsg_rpc_end(lmsg_buffer *out);

/* Replies have no line end, since they may be items of a batch. An absent id is written as null.
 * After lmsg_rpc_begin_result append the result, then a closing brace. */
void lmsg_rpc_begin_result(lmsg_buffer *out, lmsg_json id);
void lmsg_rpc_write_error(lmsg_buffer *out, lmsg_json id, int32_t code, lmsg_slice message);

/* ---- The reply to `exec` ----
 * Its result, or its error's data, is {"output", "value" (if any), "frame", "seq", "end_seq"}. */

typedef struct lmsg_rpc_outcome {
    int32_t code;      /* 0 for success */
    lmsg_slice reason; /* of a failure */
    lmsg_slice output; /* without what `output` notifications have carried */
    lmsg_json value;
    uint64_t frame;
    uint64_t seq; /* 0 if the command was not run */
    uint64_t end_seq;
} lmsg_rpc_outcome;

void lmsg_rpc_write_outcome(lmsg_buffer *out, lmsg_json id, const lmsg_rpc_outcome *outcome);

/* Reads any result or error. The reason and the output are kept in `texts`, which is cleared first.
 * False if memory ran out. */
bool lmsg_rpc_read_outcome(const lmsg_rpc_message *reply, lmsg_rpc_outcome *outcome,
                           lmsg_buffer *texts);

/* ---- Notifications ----
 * Each writer appends a whole line. Each reader takes `params`, and is false if they do not fit.
 *
 * The result of `subscribe` is {"seq": N}: the last record that was numbered by then, or 0. The
 * `hello` notification follows it, and then the records. */

typedef struct lmsg_rpc_hello {
    uint64_t protocol;
    lmsg_slice name;
    uint32_t pid;
    lmsg_slice run;
    uint64_t clock; /* the game's steady clock, in milliseconds */
    uint64_t frame;
    uint64_t next_seq;   /* the number that the next record will get */
    lmsg_slice address;  /* the game's default one; empty if not known */
    lmsg_slice recorder; /* its path; empty if not known */
    lmsg_json listen;    /* an array of all its addresses, with numeric hosts and real ports */
} lmsg_rpc_hello;

void lmsg_rpc_write_hello(lmsg_buffer *out, const lmsg_rpc_hello *hello);

/* The reply to the `hello` request, with no line end. */
void lmsg_rpc_write_hello_result(lmsg_buffer *out, lmsg_json id, const lmsg_rpc_hello *hello);

/* Reads that result too. The slices lie in `texts`, which is cleared first, and are terminated. */
bool lmsg_rpc_read_hello(lmsg_json params, lmsg_rpc_hello *hello, lmsg_buffer *texts);

/* The records `from` to `from + count - 1` are missing. */
typedef struct lmsg_rpc_gap {
    uint64_t from;
    uint64_t count;
    bool aged_out; /* they were gone before the reader attached: a notice, and no loss */
} lmsg_rpc_gap;

void lmsg_rpc_write_gap(lmsg_buffer *out, lmsg_rpc_gap gap);
bool lmsg_rpc_read_gap(lmsg_json params, lmsg_rpc_gap *gap);

/* What the request `id` has printed since its last `output`. The reader appends it to `text`. */
void lmsg_rpc_write_output(lmsg_buffer *out, lmsg_json id, lmsg_slice text);
bool lmsg_rpc_read_output(lmsg_json params, lmsg_json *id, lmsg_buffer *text);

/* The game stopped in good order, and `end_seq` is the last record of its run. */
void lmsg_rpc_write_bye(lmsg_buffer *out, uint64_t end_seq);
bool lmsg_rpc_read_bye(lmsg_json params, uint64_t *end_seq);

#endif
