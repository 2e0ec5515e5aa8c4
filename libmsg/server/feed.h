/* A feed turns a place in the history into lines for the wire: the records at or above a level, and
 * a `gap` for those that are gone. Subscribers and the log file each have one. */
#ifndef LMSG_SERVER_FEED_H
#define LMSG_SERVER_FEED_H

#include "base/buffer.h"
#include "stream/history.h"

enum {
    LMSG_FEED_PATIENCE_MS = 5000 /* how long a reader that takes nothing may hold up the game */
};

/* A zeroed feed is stopped. */
typedef struct lmsg_feed {
    lmsg_history *history; /* null while it is stopped */
    lmsg_reader reader;
    uint8_t level;
    bool owed_all; /* even what aged out before it started is a loss */

    uint64_t progress;
    uint64_t progress_ms;
} lmsg_feed;

/* Starts it, or moves it. It must stay at its address until it is stopped. */
void lmsg_feed_start(lmsg_feed *feed, lmsg_history *history, uint64_t from, bool lossless);
void lmsg_feed_stop(lmsg_feed *feed);

static inline bool lmsg_feed_is_behind(const lmsg_feed *feed) {
    return feed->history && feed->reader.seq < lmsg_history_next_seq(feed->history);
}

/* Takes what comes next. Lines that can go as they lie in the history are returned, and are valid
 * until more are formatted; anything else is appended to `out`. */
lmsg_slice lmsg_feed_take(lmsg_feed *feed, lmsg_buffer *out);

/* Call at every step, with a count of the bytes that have been written out. Returns for how many
 * milliseconds bytes have been `waiting` and the count has not moved. */
uint64_t lmsg_feed_stalled_ms(lmsg_feed *feed, bool waiting, uint64_t progress, uint64_t now_ms);

#endif
