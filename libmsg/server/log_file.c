/* The log file. libmsg's thread fills an inbox, which the writing thread swaps for an empty one.
 *
 * While writes fail, the writer keeps trying the lines it has, and the feed lets go of the history.
 * If they work again the file goes on where it stopped, with a gap for what has gone meanwhile. */
#include "server/log_file.h"

#include "base/allocate.h"
#include "base/bounds.h"
#include "log/log.h"
#include "platform/platform.h"
#include "server/feed.h"
#include "server/files.h"
#include "server/log_target.h"

#include <errno.h>

enum {
    INBOX_BYTES = 192 * LMSG_KIB,
    RETRY_MS = 25,
    PIPE_STOP_MS = 1000, /* how long a pipe or device that takes nothing may hold up the exit */
};

struct lmsg_log_file {
    /* libmsg's thread only. */
    lmsg_server *server;
    lmsg_feed feed;
    lmsg_thread *thread;
    uint64_t stop_patience_ms;
    int said_error;

    lmsg_log_target target; /* the writer's, but for the path */

    lmsg_mutex lock; /* for all below */
    lmsg_condition changed;
    lmsg_buffer inbox;
    uint64_t progress; /* writes that worked */
    int error;         /* of the last write */
    bool has_lines;    /* the writer has some that are not written */
    bool in_write;     /* and it may be stuck in the system */
    bool has_bye;      /* nothing follows what is in the inbox */
    bool must_end;
    bool abandoned; /* the writer frees all this */
};

static void free_log(lmsg_log_file *log) {
    lmsg_log_target_free(&log->target);
    lmsg_buffer_free(&log->inbox);
    lmsg_free(log);
}

/* ---- The writing thread, which holds the lock unless it is in the system ---- */

static void write_lines(lmsg_log_file *log, lmsg_slice lines) {
    while (lines.length > 0 && !log->must_end) {
        log->in_write = true;
        lmsg_mutex_unlock(&log->lock);
        const int error = lmsg_log_target_write(&log->target, &lines);
        lmsg_mutex_lock(&log->lock);
        log->in_write = false;
        log->error = error == EAGAIN ? 0 : error;
        log->progress += error == 0;
        if (error != 0) {
            lmsg_mutex_unlock(&log->lock);
            uv_sleep(RETRY_MS);
            lmsg_mutex_lock(&log->lock);
        }
    }
}

static void run_writer(void *user) {
    lmsg_log_file *log = user;
    lmsg_buffer lines = {};
    lmsg_mutex_lock(&log->lock);
    while (!log->must_end) {
        log->has_lines = log->inbox.length > 0;
        if (log->inbox.length >= INBOX_BYTES || log->has_bye) {
            lmsg_log_wake();
        }
        if (!log->has_lines) {
            lmsg_condition_wait(&log->changed, &log->lock);
            continue;
        }
        const lmsg_buffer emptied = lines;
        lines = log->inbox;
        log->inbox = emptied;
        write_lines(log, lmsg_buffer_slice(&lines));
        if (lines.capacity > 4 * INBOX_BYTES) {
            lmsg_buffer_free(&lines);
        }
        lmsg_buffer_clear(&lines);
    }
    const bool abandoned = log->abandoned;
    lmsg_mutex_unlock(&log->lock);
    lmsg_buffer_free(&lines);
    if (abandoned) {
        free_log(log);
    }
}

/* ---- libmsg's thread ---- */

static void say_error(const char *path, int error) {
    lmsg_log_lack("cannot write the log file %s: %s", path,
                  error == ELOOP ? "it is a link; name the file itself" : strerror(error));
}

static int start(lmsg_log_file *log) {
    const lmsg_rpc_hello hello = lmsg_server_hello(log->server);
    lmsg_rpc_write_hello(&log->target.header, &hello);
    if (!log->target.path || log->target.header.failed) {
        return ENOMEM;
    }
    const int error = lmsg_log_target_open(&log->target);
    if (error != 0 && error != EAGAIN) {
        return error;
    }
    log->stop_patience_ms = log->target.is_regular ? LMSG_FEED_PATIENCE_MS : PIPE_STOP_MS;
    log->thread = lmsg_thread_start(run_writer, log);
    return log->thread ? 0 : ENOMEM;
}

lmsg_log_file *lmsg_log_file_open(lmsg_server *server, const lmsg_server_settings *settings) {
    lmsg_log_file *log = lmsg_allocate(sizeof *log);
    if (!log) {
        say_error(settings->file, ENOMEM);
        return nullptr;
    }
    *log = (lmsg_log_file){.server = server,
                           .feed.owed_all = true,
                           .target = {.path = lmsg_path_absolute(lmsg_slice_of(settings->file), ""),
                                      .rotate_bytes = settings->file_rotate_bytes,
                                      .rotate_keep = settings->file_rotate_keep,
                                      .file = LMSG_NO_FILE},
                           .lock = LMSG_MUTEX_INITIALIZER,
                           .changed = LMSG_CONDITION_INITIALIZER};
    const int error = start(log);
    if (error != 0) {
        say_error(settings->file, error);
        free_log(log);
        return nullptr;
    }
    lmsg_feed_start(&log->feed, server->history, 1, true);
    return log;
}

/* Under the lock. What does not fit for want of memory is left for a later step. */
static void fill_inbox(lmsg_log_file *log) {
    lmsg_server *server = log->server;
    lmsg_buffer *inbox = &log->inbox;
    while (inbox->length < INBOX_BYTES && !log->has_bye) {
        const size_t length = inbox->length;
        const uint64_t seq = log->feed.reader.seq;
        if (lmsg_feed_is_behind(&log->feed)) {
            lmsg_buffer_append_slice(inbox, lmsg_feed_take(&log->feed, inbox));
        } else if (server->phase == LMSG_SERVER_DRAINING) {
            if (server->says_bye) {
                lmsg_rpc_write_bye(inbox, seq - 1);
            }
            log->has_bye = !inbox->failed;
        } else {
            break;
        }
        if (inbox->failed) {
            inbox->length = length;
            inbox->failed = false;
            lmsg_feed_start(&log->feed, server->history, seq, true);
            break;
        }
    }
    if (inbox->length > 0 && !log->has_lines) {
        lmsg_condition_wake_all(&log->changed);
    }
}

static void end(lmsg_log_file *log) {
    lmsg_thread *thread = log->thread;
    lmsg_feed_stop(&log->feed);
    lmsg_mutex_lock(&log->lock);
    const bool abandoned = log->abandoned = log->in_write;
    log->must_end = true;
    lmsg_condition_wake_all(&log->changed);
    lmsg_mutex_unlock(&log->lock);
    if (abandoned) {
        lmsg_thread_abandon(thread);
    } else {
        lmsg_thread_join(thread);
        free_log(log);
    }
}

bool lmsg_log_file_step(lmsg_log_file *log) {
    lmsg_server *server = log->server;
    lmsg_feed *feed = &log->feed;
    const bool draining = server->phase == LMSG_SERVER_DRAINING;
    lmsg_mutex_lock(&log->lock);
    const int error = log->error;
    if (error != 0) {
        lmsg_feed_stop(feed);
    } else {
        if (!feed->history) {
            lmsg_feed_start(feed, server->history, feed->reader.seq, true);
        }
        fill_inbox(log);
    }
    const bool waiting = log->has_lines || log->inbox.length > 0 || lmsg_feed_is_behind(feed) ||
                         (draining && !log->has_bye);
    const uint64_t stalled_ms = lmsg_feed_stalled_ms(feed, waiting, log->progress, server->now_ms);
    lmsg_mutex_unlock(&log->lock);

    if (error != 0 && error != log->said_error) {
        log->said_error = error;
        say_error(log->target.path, error);
    }
    const bool stuck = stalled_ms >= (server->phase == LMSG_SERVER_SERVING ? LMSG_FEED_PATIENCE_MS
                                                                           : log->stop_patience_ms);
    feed->reader.lossless = !stuck;
    if (!draining || (waiting && !stuck && error == 0)) {
        return true;
    }
    if (stuck && error == 0) {
        lmsg_log_lack("the log file %s takes nothing, so it lacks its last lines",
                      log->target.path);
    }
    end(log);
    return false;
}
