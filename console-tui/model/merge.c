/* The merge. Times have a fixed width on the wire, so they compare as bytes. */
#include "model/merge.h"

#include "base/bounds.h"
#include "wire/record.h"

enum {
    TAKE_LIMIT = 256 * LMSG_KIB
};

typedef struct arrival {
    uint64_t end; /* counted as `consumed` is */
    uint64_t time_ms;
} arrival;

bool merge_add(merge_lane *lane, lmsg_slice lines, uint64_t now_ms) {
    if (lane->taken >= merge_waiting(lane)) {
        lmsg_buffer_consume(&lane->queue, lane->taken);
        lane->consumed += lane->taken;
        lane->taken = 0;
    }
    const arrival came = {lane->consumed + lane->queue.length + lines.length, now_ms};
    if (!lmsg_buffer_reserve(&lane->queue, lines.length) ||
        !lmsg_buffer_reserve(&lane->arrivals, sizeof came)) {
        return false;
    }
    lmsg_buffer_append_slice(&lane->queue, lines);
    lmsg_buffer_append(&lane->arrivals, &came, sizeof came);
    lane->heard_ms = now_ms;
    return true;
}

void merge_free(merge_lane *lane) {
    lmsg_buffer_free(&lane->queue);
    lmsg_buffer_free(&lane->arrivals);
}

static lmsg_slice waiting(const merge_lane *lane) {
    return lmsg_slice_after(lmsg_buffer_slice(&lane->queue), lane->taken);
}

static bool has_time(lmsg_slice lines) {
    return lines.length > LMSG_TIME_LENGTH && lines.data[0] >= '0' && lines.data[0] <= '9';
}

static bool is_earlier(lmsg_slice a, lmsg_slice b) {
    return has_time(b) && (!has_time(a) || memcmp(a.data, b.data, LMSG_TIME_LENGTH) < 0);
}

/* How the first waiting line came. The lane must have one. */
static arrival first_arrival(merge_lane *lane) {
    for (arrival first;; lmsg_buffer_consume(&lane->arrivals, sizeof first)) {
        memcpy(&first, lane->arrivals.data, sizeof first);
        if (first.end > lane->consumed + lane->taken) {
            return first;
        }
    }
}

static bool must_wait_for(const merge_lane *empty, const merge_lane *ready, uint64_t came_ms,
                          uint64_t now_ms) {
    const bool overdue = ready->state == LANE_LIVE && now_ms - came_ms >= MERGE_WAIT_LIMIT_MS;
    if (empty->state == LANE_ENDED || overdue) {
        return false;
    }
    return empty->state == LANE_READING ||
           now_ms - LMSG_MAX(empty->heard_ms, came_ms) < MERGE_SILENCE_MS;
}

/* Takes a line, and more of the same arrival while they are no later than the rival's first. */
static lmsg_slice take_run(merge_lane *lane, const merge_lane *rival, arrival came) {
    const lmsg_slice all = lmsg_slice_first(waiting(lane), came.end - lane->consumed - lane->taken);
    lmsg_slice rest = all;
    do {
        lmsg_slice_split(&rest, '\n');
    } while (rest.length > 0 && all.length - rest.length < TAKE_LIMIT &&
             !(rival && is_earlier(waiting(rival), rest)));
    lane->taken += all.length - rest.length;
    return lmsg_slice_first(all, all.length - rest.length);
}

merge_lane *merge_take(merge_lane *const *lanes, size_t count, uint64_t now_ms, lmsg_slice *lines) {
    merge_lane *first = nullptr;
    merge_lane *second = nullptr;
    for (size_t i = 0; i < count; i++) {
        merge_lane *each = lanes[i];
        if (merge_waiting(each) == 0) {
            continue;
        }
        if (!first || is_earlier(waiting(each), waiting(first))) {
            second = first;
            first = each;
        } else if (!second || is_earlier(waiting(each), waiting(second))) {
            second = each;
        }
    }
    if (!first) {
        return nullptr;
    }
    const arrival came = first_arrival(first);
    if (!has_time(waiting(first))) {
        lmsg_slice rest = waiting(first);
        const size_t length = lmsg_slice_split(&rest, '\n').length + 1;
        *lines = lmsg_slice_first(waiting(first), length);
        first->taken += lines->length;
        return first;
    }
    for (size_t i = 0; i < count; i++) {
        if (merge_waiting(lanes[i]) == 0 && must_wait_for(lanes[i], first, came.time_ms, now_ms)) {
            return nullptr;
        }
    }
    *lines = take_run(first, second, came);
    return first;
}
