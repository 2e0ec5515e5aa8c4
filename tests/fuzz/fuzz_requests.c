/* Requests and replies: cutting a stream into lines, JSON, the envelope and addresses. */
#include "fuzz.h"

#include "wire/address.h"
#include "wire/lines.h"
#include "wire/rpc.h"

static void check_string(lmsg_json value) {
    lmsg_buffer text = {};
    lmsg_buffer written = {};
    lmsg_json again;
    REQUIRE(lmsg_json_to_text(value, &text));
    lmsg_json_write_string(&written, lmsg_buffer_slice(&text));
    REQUIRE(lmsg_json_parse(lmsg_buffer_slice(&written), &again, nullptr));
    REQUIRE(lmsg_json_is(again, lmsg_buffer_text(&text)));
    lmsg_buffer_free(&written);
    lmsg_buffer_free(&text);
}

static void walk(lmsg_json value) {
    uint64_t natural;
    int64_t integer;
    double real;
    if (lmsg_json_to_u64(value, &natural) && lmsg_json_to_i64(value, &integer)) {
        REQUIRE((uint64_t)integer == natural);
    }
    lmsg_json_to_double(value, &real);
    if (lmsg_json_kind_of(value) == LMSG_JSON_STRING) {
        check_string(value);
    }
    lmsg_json name = {};
    lmsg_json item;
    for (size_t at = 0; lmsg_json_next(value, &at, &name, &item);) {
        walk(name);
        walk(item);
    }
}

/* Whatever a client sends as an id, the reply that echoes it is one valid line. */
static void check_reply(lmsg_json id, lmsg_slice reason) {
    lmsg_buffer line = {};
    lmsg_rpc_write_error(&line, id, LMSG_RPC_FAILED, reason);
    REQUIRE(memchr(line.data, '\n', line.length) == nullptr);
    REQUIRE(lmsg_rpc_read_line(lmsg_buffer_slice(&line)).kind == LMSG_RPC_ERROR);
    lmsg_buffer_free(&line);
}

static void check_message(lmsg_json value) {
    const lmsg_rpc_message message = lmsg_rpc_read(value);
    lmsg_buffer texts = {};
    lmsg_rpc_outcome outcome;
    lmsg_rpc_hello hello;
    lmsg_rpc_gap gap;
    lmsg_json id;
    uint64_t end_seq;
    REQUIRE(message.kind != LMSG_RPC_INVALID || message.fault);
    check_reply(message.id, value.text);
    if (message.kind == LMSG_RPC_RESULT || message.kind == LMSG_RPC_ERROR) {
        REQUIRE(lmsg_rpc_read_outcome(&message, &outcome, &texts));
    }
    lmsg_rpc_read_hello(message.params, &hello, &texts);
    lmsg_rpc_read_gap(message.params, &gap);
    lmsg_rpc_read_output(message.params, &id, &texts);
    lmsg_rpc_read_bye(message.params, &end_seq);
    lmsg_buffer_free(&texts);
}

static void check_line(lmsg_slice line) {
    lmsg_buffer error = {};
    lmsg_address address;
    REQUIRE(lmsg_address_parse(line, &address, &error) || error.length > 0);
    lmsg_buffer_free(&error);

    lmsg_json value;
    lmsg_json_error fault;
    if (!lmsg_json_parse(line, &value, &fault)) {
        REQUIRE(fault.cause && fault.offset <= line.length);
        return;
    }
    walk(value);
    check_message(value);
    lmsg_json item;
    for (size_t at = 0; lmsg_json_next(value, &at, nullptr, &item);) {
        check_message(item);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    /* Alone it ends where its memory does, so that a read past it is caught. */
    check_line(input_of(data, size));

    lmsg_lines lines = {.limit = 300};
    for (lmsg_slice rest = input_of(data, size); rest.length > 0;) {
        const lmsg_slice piece = lmsg_slice_first(rest, 1 + (uint8_t)rest.data[0]);
        rest = lmsg_slice_after(rest, piece.length);
        memcpy(lmsg_lines_room(&lines, piece.length), piece.data, piece.length);
        lmsg_lines_add(&lines, piece.length);

        lmsg_slice line;
        lmsg_lines_status status;
        while ((status = lmsg_lines_next(&lines, &line)) != LMSG_LINES_NONE) {
            if (status == LMSG_LINES_LINE) {
                REQUIRE(line.length <= lines.limit);
                check_line(line);
            }
        }
    }
    lmsg_lines_free(&lines);
    return 0;
}
