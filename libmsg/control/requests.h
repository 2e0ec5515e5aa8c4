/* Requests: how the server hands a client's work to the game and gets the replies back.
 *
 * Every call here is made on libmsg's thread, and none calls back. In each lmsg_server_step the
 * server submits what it has read, calls lmsg_requests_step once, and then takes progress and
 * replies from each client's queue. The loop is woken when there is something to take. */
#ifndef LMSG_CONTROL_REQUESTS_H
#define LMSG_CONTROL_REQUESTS_H

#include "base/buffer.h"

typedef struct lmsg_queue lmsg_queue;

typedef enum lmsg_request_kind {
    LMSG_REQUEST_LINE,     /* text is a command line */
    LMSG_REQUEST_ARGV,     /* text is one command's words, each followed by a zero byte */
    LMSG_REQUEST_COMPLETE, /* text is the line up to the cursor */
    LMSG_REQUEST_DESCRIBE, /* text is empty, or the `names` of variables, packed as an argv is */
    LMSG_REQUEST_TURN, /* runs nothing, but is answered in its turn: for the server's own replies */
} lmsg_request_kind;

/* Lines, argvs and turns run and are answered in the order of their queue. `complete` and
 * `describe` change nothing and wait for no command, so their replies may overtake. */
typedef struct lmsg_request {
    lmsg_request_kind kind;
    bool has_deadline;
    bool has_frame;
    lmsg_slice text;
    uint64_t deadline_ns; /* on lmsg_clock_steady_ns; it does not start after this */
    uint64_t at_frame;    /* it waits for this frame, and does not start after it */
    lmsg_slice tag;       /* any bytes that the server wants back, such as the request's id */
} lmsg_request;

/* The protocol's error codes. */
typedef enum lmsg_outcome {
    LMSG_OUTCOME_OK = 0,
    LMSG_OUTCOME_FAILED = 1,
    LMSG_OUTCOME_UNKNOWN = 2,
    LMSG_OUTCOME_LATE = 3,
} lmsg_outcome;

/* Its texts are not escaped, and may hold any bytes. Together they are at most LMSG_REPLY_LIMIT. */
typedef struct lmsg_reply {
    lmsg_request_kind kind;
    lmsg_slice tag; /* a copy, aligned for any type */
    lmsg_outcome outcome;
    lmsg_slice error;  /* why, unless the outcome is OK */
    lmsg_slice output; /* lines, each ended by LF; a failed request may have some too */
    lmsg_slice
        value;      /* valid JSON on one line, or empty; all the result of complete and describe */
    uint64_t frame; /* in which it ended */
    uint64_t seq;   /* of its Command record; 0 if it did not run */
    uint64_t end_seq; /* the last record numbered when it ended, so at least seq; or 0 likewise */
} lmsg_reply;

/* `client` is the number in its Command records, from 1: the game's own have 0. Null if memory ran
 * out. */
lmsg_queue *lmsg_queue_open(uint32_t client);

/* The client is gone. What it submitted still runs, and the replies are thrown away; but if closed
 * queues already hold 64 MiB, its requests are dropped and a warning counts them. */
void lmsg_queue_close(lmsg_queue *queue);

/* Copies the request. False if memory ran out, and then it gets no reply. */
bool lmsg_queue_submit(lmsg_queue *queue, const lmsg_request *request);

/* Whether its requests and untaken replies hold so much memory that the server should stop reading
 * from the client. Submitting still works. */
bool lmsg_queue_is_full(const lmsg_queue *queue);

/* Whether every request's reply has been taken. */
bool lmsg_queue_is_idle(const lmsg_queue *queue);

/* The next reply, or null. It stays valid until lmsg_reply_free, which must come before its queue
 * is closed. The server need not take replies while a client is not reading: once a few MiB wait,
 * that queue's commands wait too. */
lmsg_reply *lmsg_queue_take_reply(lmsg_queue *queue);
void lmsg_reply_free(lmsg_reply *reply);

/* Appends the progress lines, each ended by LF, that the next reply's request has sent since the
 * last call, and gives its tag, valid until that reply is freed. False if there are none. They are
 * not repeated in the reply, which is held back until they are taken. So take in a loop: progress,
 * then a reply, until there is neither. */
bool lmsg_queue_take_progress(lmsg_queue *queue, lmsg_buffer *lines, lmsg_slice *tag);

/* Does what needs no game thread: help and listings, overdue requests, and closed queues. Call it
 * once more after the last queue is closed. Returns the milliseconds after which it must be called
 * again even if nothing wakes the loop: 0 for at once, or LMSG_NO_TIMEOUT. */
uint32_t lmsg_requests_step(void);
constexpr uint32_t LMSG_NO_TIMEOUT = UINT32_MAX;

#endif
