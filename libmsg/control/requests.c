/* The server's side of the queues: submitting requests and taking replies. */
#include "control/requests.h"

#include "base/allocate.h"
#include "base/bounds.h"
#include "control/execute.h"
#include "control/queries.h"
#include "control/queue.h"
#include "control/schedule.h"

#include <inttypes.h>

enum {
    QUEUE_LIMIT = 8 * LMSG_MIB,
    AHEAD_LIMIT = 56 * LMSG_MIB,  /* instead, for a replay: half an hour of input at 60 Hz */
    CLOSED_LIMIT = 64 * LMSG_MIB, /* of all closed queues together */
    QUEUE_WEIGHT = 16 * LMSG_KIB, /* more than its memory, since each is looked at in every frame */
};

static bool submitted; /* since the last step */

lmsg_queue *lmsg_queue_open(uint32_t client) {
    lmsg_queue *queue = lmsg_allocate(sizeof *queue);
    if (!queue) {
        return nullptr;
    }
    queue->client = client;
    queue->weight = QUEUE_WEIGHT;
    lmsg_mutex_lock(&lmsg_queues.lock);
    if (lmsg_grow(&lmsg_queues.items, &lmsg_queues.capacity, lmsg_queues.count + 1,
                  sizeof(lmsg_queue *))) {
        lmsg_queues.items[lmsg_queues.count++] = queue;
    } else {
        lmsg_free(queue);
        queue = nullptr;
    }
    lmsg_mutex_unlock(&lmsg_queues.lock);
    return queue;
}

static lmsg_lane *choose_lane(void *user) {
    lmsg_lane *lane = user;
    return lane->current ? lane : nullptr;
}

/* Holds the queue back while it counts, so that the count is exact and no command runs after an
 * earlier one was dropped. */
static void drop_past_the_limit(lmsg_queue *queue) {
    size_t unstarted = 0;
    size_t begun = 0;
    lmsg_mutex_lock(&lmsg_queues.lock);
    queue->dropped = lmsg_queues.closed_weight > CLOSED_LIMIT;
    for (const lmsg_ticket *each = queue->commands.current; queue->dropped && each;
         each = each->next) {
        if (each->request.kind != LMSG_REQUEST_TURN) {
            ++*(each->state == LMSG_TICKET_NEW ? &unstarted : &begun);
        }
    }
    lmsg_mutex_unlock(&lmsg_queues.lock);
    if (queue->dropped) {
        lmsg_queues_abort(choose_lane, &queue->commands, "", "");
    }
    if (unstarted + begun > 0) {
        LMSG_WARN("lmsg",
                  "dropped the requests of client %" PRIu32 ", %zu not run, %zu cut short: "
                  "clients that hung up already have 64 MiB waiting to run",
                  queue->client, unstarted, begun);
    }
}

void lmsg_queue_close(lmsg_queue *queue) {
    lmsg_queues_abort(choose_lane, &queue->queries, "", "");
    drop_past_the_limit(queue);
    lmsg_mutex_lock(&lmsg_queues.lock);
    queue->closed = true;
    lmsg_queues.closed_weight += queue->weight;
    lmsg_queue_reap(queue);
    lmsg_queues_wake_game();
    lmsg_mutex_unlock(&lmsg_queues.lock);
}

static bool needs_no_game(const lmsg_request *request) {
    static lmsg_words scratch;
    if (request->kind != LMSG_REQUEST_LINE && request->kind != LMSG_REQUEST_ARGV) {
        return true;
    }
    return !request->has_frame &&
           lmsg_execute_is_listing(request->text, request->kind == LMSG_REQUEST_ARGV, &scratch);
}

static lmsg_ticket *create_ticket(const lmsg_request *request) {
    const size_t size = sizeof(lmsg_ticket) + request->tag.length + request->text.length + 1;
    lmsg_ticket *ticket = lmsg_allocate(size);
    if (!ticket) {
        return nullptr;
    }
    char *text = ticket->bytes + request->tag.length;
    if (request->tag.length > 0) {
        memcpy(ticket->bytes, request->tag.data, request->tag.length);
    }
    if (request->text.length > 0) {
        memcpy(text, request->text.data, request->text.length);
    }
    ticket->request = *request;
    ticket->request.tag.data = ticket->bytes;
    ticket->request.text.data = text;
    ticket->reply.kind = request->kind;
    ticket->reply.tag = ticket->request.tag;
    ticket->any_thread = needs_no_game(request);
    ticket->weight = size;
    atomic_init(&ticket->holds, 1);
    return ticket;
}

bool lmsg_queue_submit(lmsg_queue *queue, const lmsg_request *request) {
    lmsg_ticket *ticket = create_ticket(request);
    if (!ticket) {
        return false;
    }
    const bool is_query =
        request->kind == LMSG_REQUEST_COMPLETE || request->kind == LMSG_REQUEST_DESCRIBE;
    lmsg_lane *lane = is_query ? &queue->queries : &queue->commands;
    ticket->queue = queue;
    ticket->client = queue->client;

    lmsg_mutex_lock(&lmsg_queues.lock);
    ticket->serial = lmsg_queues.next_serial++;
    *(lane->last ? &lane->last->next : &lane->first) = ticket;
    lane->last = ticket;
    if (!lane->current) {
        lane->current = ticket;
    }
    queue->weight += ticket->weight;
    atomic_fetch_add_explicit(&lmsg_queues.unfinished, 1, memory_order_relaxed);
    lmsg_mutex_unlock(&lmsg_queues.lock);
    submitted = true;
    return true;
}

/* Only libmsg's thread changes an open queue's weight and its lanes' `first`, so it may read those
 * with no lock. */

bool lmsg_queue_is_full(const lmsg_queue *queue) {
    const lmsg_ticket *first = queue->commands.first;
    return queue->weight > (first && first->request.has_frame ? AHEAD_LIMIT : QUEUE_LIMIT);
}

bool lmsg_queue_is_idle(const lmsg_queue *queue) {
    return !queue->commands.first && !queue->queries.first;
}

static bool has_progress(const lmsg_ticket *ticket) {
    return ticket->progress.length > 0 || ticket->progress_dropped > 0;
}

static lmsg_ticket *take_from(lmsg_queue *queue, lmsg_lane *lane) {
    lmsg_ticket *ticket = lane->first;
    const bool ready = ticket && ticket->state == LMSG_TICKET_ENDED && !has_progress(ticket) &&
                       atomic_load_explicit(&ticket->marks, memory_order_relaxed) == 0;
    return ready ? lmsg_queue_pop(queue, lane) : nullptr;
}

/* Unlocks after taking from a queue, and has its commands go on if that made room. */
static void end_taking(const lmsg_queue *queue, bool was_held_back) {
    const bool goes_on = was_held_back && !lmsg_queue_is_held_back(queue);
    lmsg_mutex_unlock(&lmsg_queues.lock);
    if (goes_on) {
        submitted = true;
        lmsg_log_wake();
    }
}

lmsg_reply *lmsg_queue_take_reply(lmsg_queue *queue) {
    if (lmsg_queue_is_idle(queue)) {
        return nullptr;
    }
    lmsg_mutex_lock(&lmsg_queues.lock);
    const bool was_held_back = lmsg_queue_is_held_back(queue);
    lmsg_ticket *ticket = take_from(queue, &queue->commands);
    if (!ticket) {
        ticket = take_from(queue, &queue->queries);
    }
    end_taking(queue, was_held_back);
    return ticket ? &ticket->reply : nullptr;
}

void lmsg_reply_free(lmsg_reply *reply) {
    lmsg_ticket_release((lmsg_ticket *)reply);
}

bool lmsg_queue_take_progress(lmsg_queue *queue, lmsg_buffer *lines, lmsg_slice *tag) {
    lmsg_ticket *ticket = queue->commands.first;
    if (!ticket) {
        return false;
    }
    lmsg_mutex_lock(&lmsg_queues.lock);
    const bool was_held_back = lmsg_queue_is_held_back(queue);
    const bool found = has_progress(ticket);
    lmsg_buffer progress = ticket->progress;
    const uint64_t dropped = ticket->progress_dropped;
    queue->untaken -= progress.length;
    ticket->progress = (lmsg_buffer){};
    ticket->progress_dropped = 0;
    end_taking(queue, was_held_back);

    if (found) {
        lmsg_buffer_append_slice(lines, lmsg_buffer_slice(&progress));
        *tag = ticket->reply.tag;
    }
    if (dropped > 0) {
        lmsg_buffer_printf(lines, "[%" PRIu64 " lines of progress were dropped]\n", dropped);
    }
    lmsg_buffer_free(&progress);
    return found;
}

uint32_t lmsg_requests_step(void) {
    if (atomic_load_explicit(&lmsg_queues.unfinished, memory_order_relaxed) == 0) {
        return LMSG_NO_TIMEOUT;
    }
    if (submitted) {
        submitted = false;
        lmsg_mutex_lock(&lmsg_queues.lock);
        lmsg_queues_wake_game();
        lmsg_mutex_unlock(&lmsg_queues.lock);
    }
    const uint64_t now = lmsg_clock_steady_ns();
    const uint64_t commands_due = lmsg_schedule_assist(now);
    const uint64_t queries_due = lmsg_queries_step(now);
    const uint64_t due = LMSG_MIN(commands_due, queries_due);
    if (due == UINT64_MAX) {
        return LMSG_NO_TIMEOUT;
    }
    const uint64_t ns_per_ms = 1000000;
    return due <= now ? 0 : (uint32_t)LMSG_MIN((due - now) / ns_per_ms + 1, INT32_MAX);
}
