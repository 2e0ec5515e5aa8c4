/* What the rest of libmsg uses to write records. Any thread, before lmsg_start too. */
#ifndef LMSG_LOG_LOG_H
#define LMSG_LOG_LOG_H

#include "format/capture.h"
#include "recorder/definition.h"
#include "recorder/layout.h"

#include <lmsg.h>

/* A registered site. It lives as long as the process, and equal definitions share one. */
typedef struct lmsg_site {
    uint32_t id;
    uint8_t level;
    lmsg_capture capture;             /* for LMSG_SITE_PRINTF */
    const _Atomic uint8_t *threshold; /* the lowest level that its channel records */
} lmsg_site;

/* Null if memory ran out, and in a forked child. */
const lmsg_site *lmsg_site_register(const lmsg_definition *definition);

/* Appends "agent.c:88" for a path and a line. */
void lmsg_site_append_source(lmsg_buffer *out, const char *file, uint32_t line);

static inline bool lmsg_site_is_enabled(const lmsg_site *site) {
    /* Relaxed: a threshold publishes nothing but itself. */
    return atomic_load_explicit(site->threshold, memory_order_relaxed) <= site->level;
}

/* Counts a record that could not be written. log/entry.h writes those that can. */
void lmsg_log_drop(void);

/* Makes this thread's next record follow every log call that has returned, on any thread. */
void lmsg_log_fence(void);

/* A place in the stream. `reached` runs on libmsg's thread once all log calls that had returned
 * when the mark was set are numbered. `own_seq` is the last record of the thread that set it, and
 * `last_seq` the last of all. */
typedef struct lmsg_mark {
    void (*reached)(struct lmsg_mark *mark, uint64_t own_seq, uint64_t last_seq);
} lmsg_mark;

/* False if the mark will not be reached: libmsg is not running, or this is libmsg's own thread and
 * the shared ring is full. One set while another thread is stopping libmsg may be missed too. */
bool lmsg_log_mark(lmsg_mark *mark);

/* Wakes libmsg's thread now rather than at its next look. Costs a system call. */
void lmsg_log_wake(void);

/* Says what the game lacks: as a warning on channel "lmsg", and on standard error. */
void lmsg_log_lack(const char *format, ...) LMSG_PRINTF_LIKE(1, 2);

/* The frame that records carry. */
static inline uint64_t lmsg_log_frame(void) {
    return LMSG_LOAD_(uint64_t, &lmsg_now_.frame, RELAXED);
}

/* Set in the child of a running game, where every call must return at once and take no lock. */
extern bool lmsg_log_forked;

#endif
