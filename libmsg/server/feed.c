/* Feeds. */
#include "server/feed.h"

#include "wire/record.h"
#include "wire/rpc.h"

void lmsg_feed_start(lmsg_feed *feed, lmsg_history *history, uint64_t from, bool lossless) {
    lmsg_feed_stop(feed);
    feed->history = history;
    lmsg_history_attach(history, &feed->reader, from, lossless);
}

void lmsg_feed_stop(lmsg_feed *feed) {
    if (feed->history) {
        lmsg_history_detach(feed->history, &feed->reader);
        feed->history = nullptr;
    }
}

static void append_at_level(lmsg_buffer *out, lmsg_slice lines, uint8_t level) {
    while (lines.length > 0) {
        const char *start = lines.data;
        const size_t before = lines.length;
        lmsg_record record;
        if (!lmsg_record_take(&lines, &record) || record.level >= level ||
            lmsg_record_is_dropped(&record)) {
            lmsg_buffer_append(out, start, before - lines.length);
        }
    }
}

lmsg_slice lmsg_feed_take(lmsg_feed *feed, lmsg_buffer *out) {
    const lmsg_reading reading = lmsg_history_read(feed->history, &feed->reader);
    if (reading.gap_count > 0) {
        lmsg_rpc_write_gap(out, (lmsg_rpc_gap){reading.gap_from, reading.gap_count,
                                               reading.aged_out && !feed->owed_all});
    } else if (feed->level > 0) {
        append_at_level(out, reading.lines, feed->level);
    } else {
        return reading.lines;
    }
    return LMSG_SLICE("");
}

uint64_t lmsg_feed_stalled_ms(lmsg_feed *feed, bool waiting, uint64_t progress, uint64_t now_ms) {
    if (!waiting || progress != feed->progress || feed->progress_ms == 0) {
        feed->progress = progress;
        feed->progress_ms = now_ms;
    }
    return now_ms - feed->progress_ms;
}
