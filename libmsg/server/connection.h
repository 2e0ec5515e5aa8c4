/* A connection: one client, from its admission until it is closed. In each step it receives
 * requests (input.h), and then sends records and replies (answers.h). */
#ifndef LMSG_SERVER_CONNECTION_H
#define LMSG_SERVER_CONNECTION_H

#include "control/requests.h"
#include "server/feed.h"
#include "server/link.h"
#include "server/state.h"

/* What the transport knows about who has come. */
typedef enum lmsg_admission {
    LMSG_ADMIT_OWNER,
    LMSG_ADMIT_OTHER_USER,
    LMSG_ADMIT_BY_TOKEN,
    LMSG_ADMIT_PIPE, /* the owner, who gets the stream unasked */
} lmsg_admission;

typedef enum lmsg_standing {
    LMSG_STRANGER, /* has yet to give the token */
    LMSG_CLIENT,
    LMSG_LEAVING, /* is closed once its last lines are sent */
} lmsg_standing;

typedef struct lmsg_connection {
    struct lmsg_connection *next;
    struct lmsg_connection **watcher; /* if set, made null when the connection is closed */
    lmsg_server *server;
    lmsg_link link;
    lmsg_feed feed;
    lmsg_queue *queue; /* null until it is a client */
    lmsg_admission admission;
    lmsg_standing standing;
    uint64_t deadline_ms; /* for a stranger's token, for leaving, or for the next probe */
    bool speaks_json;
    bool has_input; /* whole lines may be waiting */

    struct lmsg_batch *batches;      /* those not yet answered */
    struct lmsg_batch *unread_batch; /* the one whose requests are still being taken */
    size_t batch_bytes;              /* the replies that they hold */

    lmsg_reply *held;       /* waits for its command's records to go first */
    uint64_t hold_until_ms; /* 0 while replies find their records sent */
} lmsg_connection;

/* Takes over the endpoints, of which `output` may be null. Null if memory ran out. */
lmsg_connection *lmsg_connection_open(lmsg_server *server, lmsg_endpoint *input,
                                      lmsg_endpoint *output, lmsg_admission admission);
void lmsg_connection_close(lmsg_connection *connection);

/* Takes and answers nothing more, and closes it once what it has been sent is out. */
void lmsg_connection_leave(lmsg_connection *connection);

void lmsg_connection_receive(lmsg_connection *connection);

/* Closes the connection when it is done. Returns true if it could do more at once. */
bool lmsg_connection_send(lmsg_connection *connection);

/* Whether so much is waiting to be sent that no more should be added. */
bool lmsg_connection_is_backed_up(const lmsg_connection *connection);

/* Sends `hello`, and then records from `from`. With 0, a subscriber keeps its place. */
void lmsg_connection_subscribe(lmsg_connection *connection, uint8_t level, uint64_t from,
                               bool lossless);

#endif
