/* The recorder's layout: one file that holds a game's sites, history and rings, with offsets rather
 * than pointers, so that another process can read all that was committed. Numbers are in the
 * machine's own byte order. Any change here needs a new LMSG_RECORDER_VERSION. */
#ifndef LMSG_RECORDER_LAYOUT_H
#define LMSG_RECORDER_LAYOUT_H

#include "base/bounds.h"

#include <stdatomic.h>
#include <stdint.h>

#define LMSG_RECORDER_MAGIC "\x89lmsgrec"

enum {
    LMSG_RECORDER_VERSION = 1,

    /* Ring 0 is shared, under a lock: it takes large messages and calls that have no ring. */
    LMSG_RING_LIMIT = LMSG_THREAD_LIMIT + 1,
    LMSG_SHARED_RING_SIZE = 2 * LMSG_MIB,
    LMSG_THREAD_RING_SIZE = 256 * LMSG_KIB,

    /* A ring's region is an lmsg_ring_header, bytes that only the game reads, and from this
     * offset on its entries. */
    LMSG_RING_DATA_OFFSET = 128,
};

typedef enum lmsg_recorder_state {
    LMSG_RECORDER_RUNNING = 1, /* or crashed, if nobody holds the file's lock */
    LMSG_RECORDER_EXITED = 2,
} lmsg_recorder_state;

/* Turns an entry's ticks into time: unix_ns + (entry's ticks - ticks) * ns_per_tick. */
typedef struct lmsg_timebase {
    uint64_t ticks;
    int64_t unix_ns;
    double ns_per_tick;
} lmsg_timebase;

/* The history region holds whole record lines. Its first `head_length` bytes are the run's first
 * lines and never change. The rest is a circle of history_size - head_length bytes, in which
 * positions only grow: position p lies at byte head_length + p % circle's size. No line wraps: the
 * circle holds [start, end), less the unused [skip_from, next multiple of its size) if skip_from
 * lies in [start, end). */
typedef struct lmsg_history_bounds {
    uint64_t head_length;
    uint64_t start;
    uint64_t end;
    uint64_t skip_from; /* UINT64_MAX if nothing was ever skipped */
} lmsg_history_bounds;

/* What has been formatted. Bytes of the history and of a ring are reused only after a checkpoint
 * that gives them up is in force. */
typedef struct lmsg_checkpoint {
    uint64_t next_seq;
    uint64_t dropped; /* dropped calls that a Dropped record has counted */
    lmsg_timebase timebase;
    lmsg_history_bounds history;
    uint64_t tails[LMSG_RING_LIMIT]; /* each ring's first position that is not in the history */
} lmsg_checkpoint;

typedef struct lmsg_recorder_header {
    char magic[8];
    uint32_t version;
    uint32_t pid;
    char name[LMSG_NAME_LIMIT + 8]; /* terminated */
    char run[24];                   /* the run's random id, terminated */
    char address[512];              /* where the game listens by default, terminated */
    int64_t started_unix_ns;

    /* Regions, in bytes from the start of the file. Ring 0's region has LMSG_SHARED_RING_SIZE
     * bytes, header included, and the regions of rings 1, 2, ... follow it, with
     * LMSG_THREAD_RING_SIZE each. */
    uint64_t sites_offset;
    uint64_t history_offset;
    uint64_t history_size;
    uint64_t rings_offset;

    /* Each is stored with release once what it covers is written, for a reader's acquire. */
    _Atomic uint64_t sites_length; /* bytes of definitions: see recorder/definition.h */
    _Atomic uint32_t ring_count;   /* rings that the file holds */
    _Atomic uint32_t state;        /* lmsg_recorder_state */
    _Atomic uint64_t heartbeat_ns; /* lmsg_clock_steady_ns, at least every LMSG_HEARTBEAT_MS */
    _Atomic uint64_t dropped;      /* all calls dropped so far */

    /* checkpoints[generation % 2] is in force. The other is being written, so a reader's copy is
     * good if generation has not changed meanwhile. */
    _Atomic uint64_t generation;
    lmsg_checkpoint checkpoints[2];
} lmsg_recorder_header;

enum {
    LMSG_HEARTBEAT_MS = 50
};

/* Positions only grow. Position p lies at data byte p % capacity, where the capacity is the
 * region's size less LMSG_RING_DATA_OFFSET. Entries lie whole in [checkpoint's tail, head). */
typedef struct lmsg_ring_header {
    _Atomic uint64_t head; /* the owner's release store commits the entries before it */
} lmsg_ring_header;

/* The start of an entry, which lies at a multiple of 8. Its payload follows. */
typedef struct lmsg_entry {
    uint32_t size; /* of header and payload; the next entry lies at lmsg_entry_stride(size) */
    uint32_t site;
    uint64_t ticks;
    uint64_t frame;
    uint32_t thread; /* the system's thread id, or LMSG_THREAD_NAMED | the id of a THREAD site */
    uint32_t cut;    /* bytes of the message left out because it passed LMSG_MESSAGE_LIMIT */
} lmsg_entry;

constexpr uint32_t LMSG_THREAD_NAMED = 0x80000000;

/* Entries that give no record. Padding fills a ring's end, and has only `size` and `site`. */
constexpr uint32_t LMSG_ENTRY_PADDING = UINT32_MAX;
constexpr uint32_t LMSG_ENTRY_MARK = UINT32_MAX - 1;

static inline uint32_t lmsg_entry_stride(uint32_t size) {
    return (size + 7U) & ~7U;
}

#endif
