/* Decides which client's command runs next, and on which thread. */
#include "control/schedule.h"

#include "control/execute.h"
#include "control/frames.h"
#include "control/queue.h"

enum {
    COMMANDS_PER_TURN = 64, /* so a line of ordinary length runs within one frame */
    ASSISTS_PER_STEP = 256,
    LISTING_COST = 32, /* in assists */
    STOP_PATIENCE_NS = 100 * 1000 * 1000,
};

static const char not_run_stopping[] = "not run: the game is stopping";

static size_t next_queue; /* whose turn it is; under the lock */

/* The ticket whose command this thread is in. */
static LMSG_THREAD_LOCAL lmsg_ticket *running_here;

/* Whether the game's thread is in a command. Relaxed: it only decides whether stopping waits. */
static _Atomic bool game_is_running_one;

static void progressed(lmsg_call *call, lmsg_slice line) {
    lmsg_ticket_add_progress(call->owner, line);
}

static void finished(lmsg_call *call) {
    if (lmsg_call_is_over(call)) {
        lmsg_ticket_end(call->owner, LMSG_OUTCOME_OK, nullptr);
        lmsg_log_wake();
    } else {
        lmsg_ticket_park(call->owner);
    }
}

static bool is_overdue(const lmsg_request *request, uint64_t now_ns) {
    return request->has_deadline && now_ns > request->deadline_ns;
}

/* False if the ticket has ended instead. */
static bool begin(lmsg_ticket *ticket) {
    static const lmsg_caller client = {progressed, finished};
    const lmsg_request *request = &ticket->request;
    if (request->kind == LMSG_REQUEST_TURN) {
        lmsg_ticket_end(ticket, LMSG_OUTCOME_OK, nullptr);
    } else if (request->has_deadline && is_overdue(request, lmsg_clock_steady_ns())) {
        lmsg_ticket_end(ticket, LMSG_OUTCOME_LATE, "not run: its deadline has passed");
    } else if (request->has_frame && lmsg_current_frame() > request->at_frame) {
        lmsg_ticket_end(ticket, LMSG_OUTCOME_LATE, "not run: its frame has passed");
    } else if (!(ticket->call = lmsg_call_create(request->text, request->kind == LMSG_REQUEST_ARGV,
                                                 &client, ticket))) {
        lmsg_ticket_end(ticket, LMSG_OUTCOME_FAILED, "not run: out of memory");
    } else {
        if (lmsg_execute_announce(ticket->call, ticket->client)) {
            lmsg_ticket_mark_start(ticket);
        }
        return true;
    }
    return false;
}

/* Gives a claimed ticket its turn. */
static void run(lmsg_ticket *ticket, bool on_game_thread) {
    if (!ticket->call && !begin(ticket)) {
        return;
    }
    lmsg_step step = LMSG_STEP_MORE;
    running_here = ticket;
    for (int i = 0; step == LMSG_STEP_MORE && i < COMMANDS_PER_TURN && !lmsg_log_forked &&
                    !atomic_load_explicit(&ticket->ended, memory_order_relaxed);
         i++) {
        step = lmsg_execute_next(ticket->call, on_game_thread);
    }
    running_here = nullptr;
    if (lmsg_log_forked || step == LMSG_STEP_DEFERRED) {
        return;
    }
    if (step == LMSG_STEP_OVER) {
        lmsg_ticket_end(ticket, LMSG_OUTCOME_OK, nullptr);
    } else {
        lmsg_ticket_park(ticket);
    }
}

/* With `in_budget` unset, only what would miss its frame is ready. Requests that came in during
 * this frame's serving are not, or a client could keep it going. */
static bool is_ready(const lmsg_ticket *ticket, bool in_budget, uint64_t serial_limit) {
    if (ticket->call) {
        const uint64_t resume_at = ticket->call->resume_at;
        /* Nothing hangs on the last wait of a client that is gone. */
        const bool idle = ticket->queue->closed && !ticket->next && lmsg_call_is_over(ticket->call);
        return resume_at > 0 ? idle || resume_at <= lmsg_frames_elapsed() : in_budget;
    }
    if (ticket->request.has_frame) {
        return ticket->request.at_frame <= lmsg_current_frame() &&
               (in_budget || ticket->serial < serial_limit);
    }
    return in_budget;
}

static lmsg_ticket *claim_next(bool in_budget, uint64_t *serial_limit) {
    lmsg_ticket *claimed = nullptr;
    lmsg_mutex_lock(&lmsg_queues.lock);
    *serial_limit = LMSG_MIN(*serial_limit, lmsg_queues.next_serial);
    for (size_t i = 0; i < lmsg_queues.count && !claimed && !lmsg_queues.stopped; i++) {
        const lmsg_queue *queue = lmsg_queues_next(&next_queue);
        lmsg_ticket *ticket = lmsg_queue_peek(queue, &queue->commands);
        if (ticket && is_ready(ticket, in_budget, *serial_limit)) {
            lmsg_ticket_claim(claimed = ticket);
        }
    }
    lmsg_mutex_unlock(&lmsg_queues.lock);
    return claimed;
}

void lmsg_schedule_serve(uint64_t until_ns) {
    uint64_t serial_limit = UINT64_MAX;
    bool in_budget = until_ns > 0;
    bool ran = false;
    for (lmsg_ticket *ticket;
         !lmsg_log_forked && (ticket = claim_next(in_budget, &serial_limit));) {
        atomic_store_explicit(&game_is_running_one, true, memory_order_relaxed);
        run(ticket, true);
        atomic_store_explicit(&game_is_running_one, false, memory_order_relaxed);
        ran = true;
        in_budget = in_budget && lmsg_clock_steady_ns() < until_ns;
    }
    if (!ran || lmsg_log_forked) {
        return;
    }
    lmsg_log_wake();
    if (!in_budget) {
        lmsg_mutex_lock(&lmsg_queues.lock);
        lmsg_queues_wake_game();
        lmsg_mutex_unlock(&lmsg_queues.lock);
    }
}

/* Claims a ticket that needs no game, or else lowers *due_ns to the next deadline. */
static lmsg_ticket *claim_assisted(uint64_t now_ns, uint64_t *due_ns, bool *stopped) {
    static size_t next;
    lmsg_ticket *claimed = nullptr;
    lmsg_mutex_lock(&lmsg_queues.lock);
    *stopped = lmsg_queues.stopped;
    for (size_t i = 0; i < lmsg_queues.count && !claimed; i++) {
        const lmsg_queue *queue = lmsg_queues_next(&next);
        lmsg_ticket *ticket = lmsg_queue_peek(queue, &queue->commands);
        if (!ticket || ticket->state != LMSG_TICKET_NEW) {
            continue;
        }
        if (ticket->any_thread || *stopped || is_overdue(&ticket->request, now_ns)) {
            lmsg_ticket_claim(claimed = ticket);
        } else if (ticket->request.has_deadline) {
            *due_ns = LMSG_MIN(*due_ns, ticket->request.deadline_ns);
        }
    }
    lmsg_mutex_unlock(&lmsg_queues.lock);
    return claimed;
}

uint64_t lmsg_schedule_assist(uint64_t now_ns) {
    uint64_t due_ns = UINT64_MAX;
    bool stopped;
    lmsg_ticket *ticket;
    for (int spent = 0;
         spent < ASSISTS_PER_STEP && (ticket = claim_assisted(now_ns, &due_ns, &stopped));) {
        const bool is_turn = ticket->request.kind == LMSG_REQUEST_TURN;
        spent += ticket->any_thread && !is_turn ? LISTING_COST : 1;
        if (stopped && !is_turn) {
            lmsg_ticket_end(ticket, LMSG_OUTCOME_FAILED, not_run_stopping);
        } else {
            run(ticket, false);
        }
        due_ns = now_ns;
    }
    return due_ns;
}

static void set_stopped(bool stopped) {
    lmsg_mutex_lock(&lmsg_queues.lock);
    lmsg_queues.stopped = stopped;
    lmsg_mutex_unlock(&lmsg_queues.lock);
}

void lmsg_schedule_start(void) {
    set_stopped(false);
}

static lmsg_lane *choose_any(void *) {
    for (size_t i = 0; i < lmsg_queues.count; i++) {
        if (lmsg_queues.items[i]->commands.current) {
            return &lmsg_queues.items[i]->commands;
        }
    }
    return nullptr;
}

void lmsg_schedule_stop(void) {
    set_stopped(true);
    if (running_here) {
        lmsg_ticket_end_early(running_here);
    } else {
        /* A handler that has just told this thread to stop is about to return. */
        const uint64_t until_ns = lmsg_clock_steady_ns() + STOP_PATIENCE_NS;
        while (atomic_load_explicit(&game_is_running_one, memory_order_relaxed) &&
               lmsg_clock_steady_ns() < until_ns) {
            lmsg_thread_yield();
        }
    }
    lmsg_queues_abort(choose_any, nullptr, not_run_stopping,
                      "the game stopped before the command finished");
}

void lmsg_set_wake(void (*wake)(void *user), void *user) {
    if (!lmsg_log_forked) {
        lmsg_mutex_lock(&lmsg_queues.lock);
        lmsg_queues.wake = wake;
        lmsg_queues.wake_user = user;
        lmsg_mutex_unlock(&lmsg_queues.lock);
    }
}
