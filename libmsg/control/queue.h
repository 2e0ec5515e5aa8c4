/* Clients' queues, which libmsg's thread and the game's share. One lock guards them all; nothing
 * logs or calls a handler while holding it. */
#ifndef LMSG_CONTROL_QUEUE_H
#define LMSG_CONTROL_QUEUE_H

#include "control/call.h"
#include "log/log.h"
#include "platform/platform.h"

typedef enum lmsg_ticket_state {
    LMSG_TICKET_NEW,
    LMSG_TICKET_CLAIMED, /* by a thread, or by a deferred command; only that one may go on with it
                          */
    LMSG_TICKET_PARKED,  /* begun, and free to be claimed again */
    LMSG_TICKET_ENDED,
} lmsg_ticket_state;

/* A request, from its submission until its reply is freed. */
typedef struct lmsg_ticket {
    lmsg_reply reply;
    lmsg_request request; /* its texts lie in `bytes`, and the text is terminated */
    uint32_t client;
    uint64_t serial;
    bool any_thread; /* libmsg's may run it */

    /* Its queue, each mark not yet reached, and whoever has claimed it. */
    _Atomic uint32_t holds;
    _Atomic uint32_t marks; /* not yet reached */
    _Atomic bool ended;     /* for a claimant, which stopping may overtake; publishes nothing */
    lmsg_mark first_mark, last_mark;

    /* Under the lock. */
    lmsg_ticket_state state;
    lmsg_queue *queue; /* until it ends */
    struct lmsg_ticket *next;
    size_t weight; /* the memory that it holds, roughly */
    lmsg_buffer progress;
    uint64_t progress_dropped;

    /* Its claimant's. */
    lmsg_call *call;
    uint64_t asked_ns; /* when a query began to wait for the game */
    bool refreshed;    /* the game has done its part of a query */

    lmsg_buffer output, error, value; /* behind the reply */
    alignas(max_align_t) char bytes[];
} lmsg_ticket;

/* Tickets in order: those that have ended, the current one, and new ones. */
typedef struct lmsg_lane {
    lmsg_ticket *first, *current, *last;
} lmsg_lane;

struct lmsg_queue {
    uint32_t client;
    bool closed;
    bool dropped; /* its commands are about to be thrown away */
    lmsg_lane commands;
    lmsg_lane queries; /* complete and describe */
    size_t weight;     /* of itself and its tickets */
    size_t untaken;    /* bytes of replies and progress */
};

typedef struct lmsg_queue_set {
    lmsg_mutex lock;
    lmsg_queue **items;
    size_t count;
    size_t capacity;
    size_t closed_weight;
    uint64_t next_serial;
    bool stopped;
    void (*wake)(void *user);
    void *wake_user;
    /* Tickets that have not ended. A relaxed look at it only decides whether to take the lock. */
    _Atomic size_t unfinished;
} lmsg_queue_set;

extern lmsg_queue_set lmsg_queues;

/* ---- With the lock ---- */

/* The queue whose turn it is, of which there must be one. Moves `turn` on. */
static inline const lmsg_queue *lmsg_queues_next(size_t *turn) {
    *turn = *turn < lmsg_queues.count ? *turn : 0;
    return lmsg_queues.items[(*turn)++];
}

/* Whether nothing of it may run: so much waits for its client to take it, or it is dropped. */
bool lmsg_queue_is_held_back(const lmsg_queue *queue);

/* The lane's current ticket, if it is free to be claimed and the queue is not held back. */
lmsg_ticket *lmsg_queue_peek(const lmsg_queue *queue, const lmsg_lane *lane);

/* Gives the caller a hold, which it gives up by parking or ending the ticket. */
void lmsg_ticket_claim(lmsg_ticket *ticket);

/* Takes out the lane's first ticket, which must have ended, with the queue's hold on it. */
lmsg_ticket *lmsg_queue_pop(lmsg_queue *queue, lmsg_lane *lane);

/* Throws a closed queue's replies away, and frees the queue if it is done. */
void lmsg_queue_reap(lmsg_queue *queue);

void lmsg_queues_wake_game(void);

/* ---- Without it, by the ticket's claimant ---- */

/* Sets the mark that gives the reply its seq. */
void lmsg_ticket_mark_start(lmsg_ticket *ticket);

void lmsg_ticket_park(lmsg_ticket *ticket);

/* Ends it with its call's result if it has a call. A `reason`, which must be a constant, makes it
 * fail with that outcome instead. */
void lmsg_ticket_end(lmsg_ticket *ticket, lmsg_outcome outcome, const char *reason);

/* Ends a query with its result, whose memory it takes. */
void lmsg_ticket_answer(lmsg_ticket *ticket, lmsg_buffer *json);

/* Sends the reply of a ticket whose handler will not return in time. The claim stays. */
void lmsg_ticket_end_early(lmsg_ticket *ticket);

void lmsg_ticket_add_progress(lmsg_ticket *ticket, lmsg_slice line);

/* ---- Without it, by anyone ---- */

/* Fails the current ticket of the lane that `choose` returns, until that is null. `choose` runs
 * under the lock. */
void lmsg_queues_abort(lmsg_lane *(*choose)(void *user), void *user, const char *unstarted,
                       const char *unfinished);

void lmsg_ticket_release(lmsg_ticket *ticket);

#endif
