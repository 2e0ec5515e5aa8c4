/* Merges the streams of several games or files by time. A line waits until every other stream has
 * shown a later one, has ended, or has been silent for a moment. */
#ifndef MSGCON_MODEL_MERGE_H
#define MSGCON_MODEL_MERGE_H

#include "base/buffer.h"

enum {
    MERGE_SILENCE_MS = 60,
    MERGE_WAIT_LIMIT_MS = 1000, /* against a game whose clock is ahead of the others' */
};

typedef enum lane_state {
    LANE_LIVE,    /* silence means that it has nothing */
    LANE_READING, /* a file: silence means that it has not been read yet */
    LANE_ENDED,
} lane_state;

/* One stream. A zeroed lane is live and empty. */
typedef struct merge_lane {
    lane_state state;
    lmsg_buffer queue;
    size_t taken;
    lmsg_buffer arrivals; /* when each part of the queue came */
    uint64_t consumed;    /* bytes that have left the front of the queue */
    uint64_t heard_ms;
    void *user;
} merge_lane;

/* Queues whole lines. One that does not start with a digit has no time, and leaves as soon as those
 * before it in its lane have. False if memory ran out. */
bool merge_add(merge_lane *lane, lmsg_slice lines, uint64_t now_ms);

static inline size_t merge_waiting(const merge_lane *lane) {
    return lane->queue.length - lane->taken;
}

/* Takes the next lines that may go, all from one lane, valid until that lane's next merge_add.
 * Returns the lane, or null. */
merge_lane *merge_take(merge_lane *const *lanes, size_t count, uint64_t now_ms, lmsg_slice *lines);

void merge_free(merge_lane *lane);

#endif
