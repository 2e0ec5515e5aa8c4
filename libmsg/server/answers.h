/* Answers: how replies reach a client, as JSON, inside a batch, or as plain lines. */
#ifndef LMSG_SERVER_ANSWERS_H
#define LMSG_SERVER_ANSWERS_H

#include "server/connection.h"

#define LMSG_NO_MEMORY_REASON "the game is out of memory"

/* The replies of a batch leave together, once the last is known. */
typedef struct lmsg_batch {
    struct lmsg_batch *next;
    struct lmsg_batch **place; /* what points to it */
    lmsg_json requests;        /* lies in the connection's input, while it is the unread batch */
    size_t position;
    size_t awaited; /* replies, and one more while it is unread */
    lmsg_buffer replies;
    bool too_long;
} lmsg_batch;

/* Makes it the connection's unread batch. False if memory ran out. */
bool lmsg_batch_open(lmsg_connection *connection, lmsg_json requests);

/* Counts off one thing that it awaits. After the last it is sent and freed. */
void lmsg_batch_release(lmsg_connection *connection, lmsg_batch *batch);

typedef enum lmsg_answer_style {
    LMSG_ANSWER_JSON,
    LMSG_ANSWER_NONE, /* to a notification */
    LMSG_ANSWER_PLAIN,
    LMSG_ANSWER_PLAIN_REFUSAL,   /* `id.text` is the reason */
    LMSG_ANSWER_PLAIN_SUBSCRIBE, /* at `level` */
} lmsg_answer_style;

/* Where a request's reply goes. */
typedef struct lmsg_route {
    lmsg_answer_style style;
    uint8_t level;
    lmsg_batch *batch;
    lmsg_json id;
} lmsg_route;

/* A JSON reply is written between these two, into `out`. */
typedef struct lmsg_answer {
    lmsg_buffer *out;
    size_t start;
} lmsg_answer;

lmsg_answer lmsg_answer_begin(lmsg_connection *connection, const lmsg_route *route);
void lmsg_answer_end(lmsg_connection *connection, const lmsg_route *route, lmsg_answer answer);

/* Answers a JSON request at once. */
void lmsg_answer_error(lmsg_connection *connection, const lmsg_route *route, int32_t code,
                       const char *reason);

/* Queues a request, whose tag this fills in, for lmsg_answers_send to answer. */
void lmsg_answer_later(lmsg_connection *connection, const lmsg_route *route, lmsg_request request);

/* Sends the replies that are ready. Returns true if it stopped for want of room. */
bool lmsg_answers_send(lmsg_connection *connection);

/* Frees the replies and batches that the connection holds. */
void lmsg_answers_forget(lmsg_connection *connection);

#endif
