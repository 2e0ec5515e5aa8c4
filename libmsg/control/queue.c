/* Tickets, from being claimed to having ended. */
#include "control/queue.h"

#include "base/allocate.h"
#include "base/bounds.h"

enum {
    UNTAKEN_LIMIT = 4 * LMSG_MIB,
    PROGRESS_LIMIT = 16 * LMSG_MIB,
};

lmsg_queue_set lmsg_queues = {.lock = LMSG_MUTEX_INITIALIZER};

void lmsg_ticket_release(lmsg_ticket *ticket) {
    /* Each release pairs with the last one, so that all use comes before the freeing. */
    if (atomic_fetch_sub_explicit(&ticket->holds, 1, memory_order_acq_rel) == 1) {
        lmsg_buffer_free(&ticket->progress);
        lmsg_buffer_free(&ticket->output);
        lmsg_buffer_free(&ticket->error);
        lmsg_buffer_free(&ticket->value);
        lmsg_free(ticket);
    }
}

static void hold(lmsg_ticket *ticket) {
    /* Relaxed: the caller has a hold already, or the lock. */
    atomic_fetch_add_explicit(&ticket->holds, 1, memory_order_relaxed);
}

bool lmsg_queue_is_held_back(const lmsg_queue *queue) {
    return queue->dropped || (!queue->closed && queue->untaken > UNTAKEN_LIMIT);
}

lmsg_ticket *lmsg_queue_peek(const lmsg_queue *queue, const lmsg_lane *lane) {
    lmsg_ticket *ticket = lane->current;
    return ticket && ticket->state != LMSG_TICKET_CLAIMED && !lmsg_queue_is_held_back(queue)
               ? ticket
               : nullptr;
}

void lmsg_ticket_claim(lmsg_ticket *ticket) {
    hold(ticket);
    ticket->state = LMSG_TICKET_CLAIMED;
}

void lmsg_queues_wake_game(void) {
    if (lmsg_queues.wake) {
        lmsg_queues.wake(lmsg_queues.wake_user);
    }
}

static size_t reply_size(const lmsg_ticket *ticket) {
    return ticket->output.length + ticket->error.length + ticket->value.length;
}

lmsg_ticket *lmsg_queue_pop(lmsg_queue *queue, lmsg_lane *lane) {
    lmsg_ticket *ticket = lane->first;
    lane->first = ticket->next;
    if (!lane->first) {
        lane->last = nullptr;
    }
    queue->weight -= ticket->weight;
    queue->untaken -= reply_size(ticket) + ticket->progress.length;
    lmsg_queues.closed_weight -= queue->closed ? ticket->weight : 0;
    return ticket;
}

void lmsg_queue_reap(lmsg_queue *queue) {
    lmsg_lane *const lanes[] = {&queue->commands, &queue->queries};
    for (size_t i = 0; i < LMSG_COUNT_OF(lanes); i++) {
        while (lanes[i]->first != lanes[i]->current) {
            lmsg_ticket_release(lmsg_queue_pop(queue, lanes[i]));
        }
    }
    if (queue->commands.first || queue->queries.first) {
        return;
    }
    size_t index = 0;
    while (lmsg_queues.items[index] != queue) {
        index++;
    }
    lmsg_queues.items[index] = lmsg_queues.items[--lmsg_queues.count];
    lmsg_queues.closed_weight -= queue->weight;
    lmsg_free(queue);
}

/* ---- Marks ---- */

static void drop_mark(lmsg_ticket *ticket) {
    /* Relaxed: what a mark learns is written and read on libmsg's thread alone. */
    atomic_fetch_sub_explicit(&ticket->marks, 1, memory_order_relaxed);
    lmsg_ticket_release(ticket);
}

static void first_mark_reached(lmsg_mark *mark, uint64_t own_seq,
                               [[maybe_unused]] uint64_t last_seq) {
    lmsg_ticket *ticket = (lmsg_ticket *)(void *)((char *)mark - offsetof(lmsg_ticket, first_mark));
    ticket->reply.seq = own_seq;
    ticket->reply.end_seq = LMSG_MAX(ticket->reply.end_seq, own_seq);
    drop_mark(ticket);
}

static void last_mark_reached(lmsg_mark *mark, [[maybe_unused]] uint64_t own_seq,
                              uint64_t last_seq) {
    lmsg_ticket *ticket = (lmsg_ticket *)(void *)((char *)mark - offsetof(lmsg_ticket, last_mark));
    ticket->reply.end_seq = LMSG_MAX(ticket->reply.end_seq, last_seq);
    drop_mark(ticket);
}

static void expect_mark(lmsg_ticket *ticket) {
    hold(ticket);
    atomic_fetch_add_explicit(&ticket->marks, 1, memory_order_relaxed);
}

static void set_mark(lmsg_ticket *ticket, lmsg_mark *mark) {
    if (!lmsg_log_mark(mark)) {
        drop_mark(ticket);
    }
}

void lmsg_ticket_mark_start(lmsg_ticket *ticket) {
    ticket->first_mark.reached = first_mark_reached;
    expect_mark(ticket);
    set_mark(ticket, &ticket->first_mark);
}

/* ---- Ending ---- */

/* What a ticket ends with. The buffers, which may be null, are left empty. */
typedef struct ending {
    lmsg_outcome outcome;
    const char *reason;
    lmsg_buffer *output, *error, *value;
    bool ran;
} ending;

static lmsg_slice take_buffer(lmsg_buffer *to, lmsg_buffer *from) {
    if (from) {
        *to = *from;
        *from = (lmsg_buffer){};
    }
    return lmsg_buffer_slice(to);
}

/* With the lock. Returns whether the caller must set the last mark. */
static bool settle(lmsg_ticket *ticket, const ending *end) {
    if (ticket->state == LMSG_TICKET_ENDED) {
        return false;
    }
    lmsg_reply *reply = &ticket->reply;
    reply->outcome = end->outcome;
    reply->output = take_buffer(&ticket->output, end->output);
    reply->value = take_buffer(&ticket->value, end->value);
    take_buffer(&ticket->error, end->error);
    reply->error = lmsg_slice_of(end->reason);
    reply->frame = lmsg_log_frame();

    lmsg_queue *queue = ticket->queue;
    lmsg_lane *lane = queue->commands.current == ticket ? &queue->commands : &queue->queries;
    lane->current = ticket->next;
    queue->untaken += reply_size(ticket);
    ticket->queue = nullptr;
    ticket->state = LMSG_TICKET_ENDED;
    atomic_store_explicit(&ticket->ended, true, memory_order_relaxed);
    atomic_fetch_sub_explicit(&lmsg_queues.unfinished, 1, memory_order_relaxed);
    if (queue->closed) {
        lmsg_queue_reap(queue);
        return false;
    }
    if (end->ran) {
        ticket->last_mark.reached = last_mark_reached;
        expect_mark(ticket);
    }
    return end->ran;
}

static void conclude(lmsg_ticket *ticket, const ending *end) {
    lmsg_mutex_lock(&lmsg_queues.lock);
    const bool needs_mark = settle(ticket, end);
    lmsg_mutex_unlock(&lmsg_queues.lock);
    if (needs_mark) {
        set_mark(ticket, &ticket->last_mark);
    }
}

static ending ending_of(lmsg_call *call) {
    const char *reason = call->outcome != LMSG_OUTCOME_OK ? lmsg_call_reason(call) : nullptr;
    return (ending){call->outcome, reason, &call->output, &call->error, &call->value, true};
}

/* Gives up a claim on a ticket that has ended. */
static void let_go(lmsg_ticket *ticket) {
    if (ticket->call) {
        lmsg_call_destroy(ticket->call);
        ticket->call = nullptr;
    }
    lmsg_ticket_release(ticket);
}

void lmsg_ticket_end(lmsg_ticket *ticket, lmsg_outcome outcome, const char *reason) {
    ending end = ticket->call ? ending_of(ticket->call) : (ending){};
    if (reason) {
        end.outcome = outcome;
        end.reason = reason;
    }
    conclude(ticket, &end);
    let_go(ticket);
}

void lmsg_ticket_end_early(lmsg_ticket *ticket) {
    const ending end = ending_of(ticket->call);
    conclude(ticket, &end);
}

void lmsg_ticket_answer(lmsg_ticket *ticket, lmsg_buffer *json) {
    if (json->failed || json->length > LMSG_REPLY_LIMIT) {
        lmsg_ticket_end(ticket, LMSG_OUTCOME_FAILED,
                        json->failed ? "out of memory" : "the reply is larger than 64 MiB");
    } else {
        conclude(ticket, &(ending){.value = json});
        let_go(ticket);
    }
    lmsg_buffer_free(json);
}

void lmsg_ticket_park(lmsg_ticket *ticket) {
    lmsg_mutex_lock(&lmsg_queues.lock);
    const bool overtaken = ticket->state == LMSG_TICKET_ENDED;
    if (!overtaken) {
        ticket->state = LMSG_TICKET_PARKED;
        if (!ticket->refreshed && !(ticket->call && ticket->call->resume_at > 0)) {
            lmsg_queues_wake_game();
        }
    }
    lmsg_mutex_unlock(&lmsg_queues.lock);
    if (overtaken) {
        let_go(ticket);
    } else {
        lmsg_ticket_release(ticket);
    }
}

void lmsg_queues_abort(lmsg_lane *(*choose)(void *user), void *user, const char *unstarted,
                       const char *unfinished) {
    for (;;) {
        lmsg_mutex_lock(&lmsg_queues.lock);
        const lmsg_lane *lane = choose(user);
        if (!lane) {
            lmsg_mutex_unlock(&lmsg_queues.lock);
            return;
        }
        lmsg_ticket *ticket = lane->current;
        if (ticket->state != LMSG_TICKET_CLAIMED) {
            lmsg_ticket_claim(ticket);
            lmsg_mutex_unlock(&lmsg_queues.lock);
            lmsg_ticket_end(ticket, LMSG_OUTCOME_FAILED, ticket->call ? unfinished : unstarted);
            continue;
        }
        /* Its call stays with its claimant, which will find that it has ended. */
        const bool needs_mark = settle(
            ticket, &(ending){.outcome = LMSG_OUTCOME_FAILED, .reason = unfinished, .ran = true});
        lmsg_mutex_unlock(&lmsg_queues.lock);
        if (needs_mark) {
            set_mark(ticket, &ticket->last_mark);
        }
    }
}

void lmsg_ticket_add_progress(lmsg_ticket *ticket, lmsg_slice line) {
    lmsg_mutex_lock(&lmsg_queues.lock);
    lmsg_queue *queue = ticket->queue;
    if (queue && !queue->closed) {
        const size_t before = ticket->progress.length;
        if (ticket->progress_dropped == 0 && before + line.length <= PROGRESS_LIMIT) {
            lmsg_buffer_append_slice(&ticket->progress, line);
        }
        ticket->progress_dropped += ticket->progress.length == before;
        queue->untaken += ticket->progress.length - before;
    }
    lmsg_mutex_unlock(&lmsg_queues.lock);
    lmsg_log_wake();
}
