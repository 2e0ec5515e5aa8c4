/* Input: JSON lines, batches and plain commands. */
#include "server/input.h"

#include "base/level.h"
#include "server/answers.h"
#include "server/methods.h"
#include "text/words.h"

#include <stdio.h>

/* ---- JSON ---- */

void lmsg_input_next_in_batch(lmsg_connection *connection) {
    lmsg_batch *batch = connection->unread_batch;
    lmsg_json item;
    if (lmsg_json_next(batch->requests, &batch->position, nullptr, &item)) {
        lmsg_method_call(connection, item, batch);
    } else {
        connection->unread_batch = nullptr;
        lmsg_batch_release(connection, batch);
    }
}

static void call_json_line(lmsg_connection *connection, lmsg_slice line) {
    const lmsg_route unknown = {.style = LMSG_ANSWER_JSON};
    lmsg_json value;
    lmsg_json first;
    lmsg_json_error error;
    connection->speaks_json = true;
    if (!lmsg_json_parse(line, &value, &error)) {
        char reason[128];
        snprintf(reason, sizeof reason, "not valid JSON: %s, at byte %lu", error.cause,
                 (unsigned long)error.offset + 1);
        lmsg_answer_error(connection, &unknown, LMSG_RPC_PARSE_ERROR, reason);
    } else if (lmsg_json_kind_of(value) == LMSG_JSON_OBJECT) {
        lmsg_method_call(connection, value, nullptr);
    } else if (!lmsg_json_next(value, &(size_t){}, nullptr, &first)) {
        lmsg_answer_error(connection, &unknown, LMSG_RPC_INVALID_REQUEST, "the batch is empty");
    } else if (!lmsg_batch_open(connection, value)) {
        lmsg_answer_error(connection, &unknown, LMSG_RPC_INTERNAL_ERROR, LMSG_NO_MEMORY_REASON);
    }
}

/* ---- Plain. With no ids to go by, even the server's own replies wait their turn. ---- */

static void answer_in_turn(lmsg_connection *connection, lmsg_route route) {
    lmsg_answer_later(connection, &route, (lmsg_request){.kind = LMSG_REQUEST_TURN});
}

/* Returns false if the line is some other command. */
static bool call_plain_subscribe(lmsg_connection *connection, lmsg_slice line) {
    const lmsg_slice name = LMSG_SLICE("subscribe");
    if (!lmsg_slice_starts_with_blind(lmsg_slice_trim(line), name)) {
        return false;
    }
    lmsg_words words = {};
    size_t position = 0;
    const bool found = lmsg_words_read(&words, line, &position) == LMSG_WORDS_OK &&
                       words.count > 0 && lmsg_slice_equals_blind(words.items[0].text, name);
    lmsg_route route = {.style = LMSG_ANSWER_PLAIN_SUBSCRIBE};
    if (found && position == line.length && words.count <= 2 &&
        (words.count == 1 || lmsg_level_parse(words.items[1].text, &route.level))) {
        answer_in_turn(connection, route);
    } else if (found) {
        lmsg_input_refuse(
            connection, line,
            "usage: subscribe [LEVEL], alone on its line; LEVEL is " LMSG_LEVEL_CHOICES);
    }
    lmsg_words_free(&words);
    return found;
}

bool lmsg_input_is_json(lmsg_slice line) {
    line = lmsg_slice_trim(line);
    return line.length > 0 && (line.data[0] == '{' || line.data[0] == '[');
}

void lmsg_input_line(lmsg_connection *connection, lmsg_slice line) {
    const lmsg_slice byte_order_mark = LMSG_SLICE("\xef\xbb\xbf");
    if (lmsg_slice_starts_with(line, byte_order_mark)) {
        line = lmsg_slice_after(line, byte_order_mark.length);
    }
    if (lmsg_input_is_json(line)) {
        call_json_line(connection, line);
    } else if (lmsg_slice_trim(line).length > 0 && !call_plain_subscribe(connection, line)) {
        lmsg_answer_later(connection, &(lmsg_route){.style = LMSG_ANSWER_PLAIN},
                          (lmsg_request){.kind = LMSG_REQUEST_LINE, .text = line});
    }
}

void lmsg_input_refuse(lmsg_connection *connection, lmsg_slice line, const char *reason) {
    if (lmsg_input_is_json(line)) {
        lmsg_answer_error(connection, &(lmsg_route){.style = LMSG_ANSWER_JSON},
                          LMSG_RPC_INVALID_REQUEST, reason);
    } else {
        answer_in_turn(connection, (lmsg_route){.style = LMSG_ANSWER_PLAIN_REFUSAL,
                                                .id.text = lmsg_slice_of(reason)});
    }
}
