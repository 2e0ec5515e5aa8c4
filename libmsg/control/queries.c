/* Queries. A new one is libmsg's thread's; if that needs the game it parks it. The game then
 * answers a completion itself, or refreshes the values for a description and parks it again. */
#include "control/queries.h"

#include "control/catalog.h"
#include "control/queue.h"
#include "control/variables.h"

enum {
    PATIENCE_NS = 100 * 1000 * 1000,
    FRESH_NS = 250 * 1000 * 1000, /* how old a value in a completion's hint may be */
};

/* Under the queues' lock. */
static struct {
    uint64_t refreshed_ns; /* when the game last refreshed every value */
    bool game_is_absent;   /* a query waited in vain, and no frame has come since */
    size_t next_for_game, next_for_libmsg;
} queries;

static void note_absence(void) {
    if (!queries.game_is_absent) {
        queries.game_is_absent = true;
        /* It counts as unfinished work, so that the next frame looks here. */
        atomic_fetch_add_explicit(&lmsg_queues.unfinished, 1, memory_order_relaxed);
    }
}

static lmsg_ticket *claim_for_libmsg(uint64_t now_ns, uint64_t *due_ns) {
    for (size_t i = 0; i < lmsg_queues.count; i++) {
        const lmsg_queue *queue = lmsg_queues_next(&queries.next_for_libmsg);
        lmsg_ticket *ticket = lmsg_queue_peek(queue, &queue->queries);
        if (!ticket) {
            continue;
        }
        if (ticket->state == LMSG_TICKET_PARKED && !ticket->refreshed && !lmsg_queues.stopped) {
            if (now_ns < ticket->asked_ns + PATIENCE_NS) {
                *due_ns = LMSG_MIN(*due_ns, ticket->asked_ns + PATIENCE_NS);
                continue;
            }
            note_absence();
        }
        lmsg_ticket_claim(ticket);
        return ticket;
    }
    return nullptr;
}

uint64_t lmsg_queries_step(uint64_t now_ns) {
    uint64_t due_ns = UINT64_MAX;
    lmsg_mutex_lock(&lmsg_queues.lock);
    lmsg_ticket *ticket = claim_for_libmsg(now_ns, &due_ns);
    const bool may_ask = !queries.game_is_absent && !lmsg_queues.stopped;
    const bool fresh = queries.refreshed_ns + FRESH_NS > now_ns;
    lmsg_mutex_unlock(&lmsg_queues.lock);
    if (!ticket) {
        return due_ns;
    }

    lmsg_buffer json = {};
    bool asks = may_ask && ticket->asked_ns == 0;
    if (ticket->request.kind == LMSG_REQUEST_COMPLETE) {
        asks &= lmsg_catalog_complete(ticket->request.text, false, fresh, &json) !=
                LMSG_LACKING_NOTHING;
    } else if (!asks) {
        lmsg_catalog_describe(ticket->request.text, ticket->refreshed, &json);
    }
    if (asks) {
        lmsg_buffer_free(&json);
        ticket->asked_ns = now_ns;
        lmsg_ticket_park(ticket);
    } else {
        lmsg_ticket_answer(ticket, &json);
    }
    return now_ns;
}

static lmsg_ticket *claim_for_game(void) {
    lmsg_ticket *claimed = nullptr;
    lmsg_mutex_lock(&lmsg_queues.lock);
    for (size_t i = 0; i < lmsg_queues.count && !claimed; i++) {
        const lmsg_queue *queue = lmsg_queues_next(&queries.next_for_game);
        lmsg_ticket *ticket = lmsg_queue_peek(queue, &queue->queries);
        if (ticket && ticket->state == LMSG_TICKET_PARKED && !ticket->refreshed) {
            lmsg_ticket_claim(claimed = ticket);
        }
    }
    lmsg_mutex_unlock(&lmsg_queues.lock);
    return claimed;
}

static void refresh_all(void) {
    lmsg_variables_refresh((lmsg_slice){});
    const uint64_t now_ns = lmsg_clock_steady_ns();
    lmsg_mutex_lock(&lmsg_queues.lock);
    queries.refreshed_ns = now_ns;
    lmsg_mutex_unlock(&lmsg_queues.lock);
}

static void serve(lmsg_ticket *ticket) {
    const lmsg_slice text = ticket->request.text;
    if (ticket->request.kind == LMSG_REQUEST_COMPLETE) {
        lmsg_buffer json = {};
        refresh_all();
        lmsg_catalog_complete(text, true, true, &json);
        lmsg_ticket_answer(ticket, &json);
        return;
    }
    if (text.length > 0) {
        lmsg_variables_refresh(text);
    } else {
        refresh_all();
    }
    ticket->refreshed = true;
    lmsg_ticket_park(ticket);
}

void lmsg_queries_serve(uint64_t until_ns) {
    lmsg_mutex_lock(&lmsg_queues.lock);
    const bool was_absent = queries.game_is_absent;
    queries.game_is_absent = false;
    atomic_fetch_sub_explicit(&lmsg_queues.unfinished, was_absent, memory_order_relaxed);
    lmsg_mutex_unlock(&lmsg_queues.lock);
    if (was_absent) {
        refresh_all();
    }
    for (lmsg_ticket *ticket; !lmsg_log_forked && (ticket = claim_for_game());) {
        serve(ticket);
        lmsg_log_wake();
        if (lmsg_clock_steady_ns() >= until_ns) {
            break;
        }
    }
}
