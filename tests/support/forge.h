/* Writes a small recorder from its parts, for tests that need one in an exact state. */
#ifndef TESTS_SUPPORT_FORGE_H
#define TESTS_SUPPORT_FORGE_H

#include "base/buffer.h"
#include "recorder/layout.h"

#include <stdio.h>

enum {
    FORGE_RING_COUNT = 2,
    FORGE_SKIPPED = 40, /* unused bytes at the end of the circle */
};

typedef struct forged {
    bool exited;
    uint64_t heartbeat_ns;
    uint64_t dropped;
    uint64_t next_seq;
    lmsg_slice sites;
    lmsg_slice head;
    lmsg_slice before_seam; /* the circle's older lines */
    lmsg_slice after_seam;
    lmsg_slice rings[FORGE_RING_COUNT];
    uint64_t tail; /* of every ring; entries wrap where it makes them */
} forged;

static inline void forge_bytes(FILE *file, uint64_t offset, lmsg_slice bytes) {
    if (bytes.length > 0 && fseek(file, (long)offset, SEEK_SET) == 0) {
        fwrite(bytes.data, 1, bytes.length, file);
    }
}

static inline void forge_ring(FILE *file, uint64_t offset, uint64_t size, uint64_t tail,
                              lmsg_slice entries) {
    const uint64_t capacity = size - LMSG_RING_DATA_OFFSET;
    const uint64_t head = tail + entries.length;
    const uint64_t data = offset + LMSG_RING_DATA_OFFSET;
    forge_bytes(file, offset, (lmsg_slice){(const char *)&head, sizeof head});
    forge_bytes(file, data + tail % capacity,
                lmsg_slice_first(entries, capacity - tail % capacity));
    forge_bytes(file, data, lmsg_slice_after(entries, capacity - tail % capacity));
}

static inline void forge(FILE *file, const forged *parts) {
    const uint64_t circle = parts->after_seam.length + parts->before_seam.length + FORGE_SKIPPED;
    static lmsg_recorder_header header;
    header = (lmsg_recorder_header){
        .version = LMSG_RECORDER_VERSION,
        .pid = 41,
        .name = "forged",
        .run = "0123abcd",
        .address = "unix:forged.41.sock",
        .sites_offset = sizeof header,
        .history_offset = sizeof header + parts->sites.length,
        .history_size = parts->head.length + circle,
        .sites_length = parts->sites.length,
        .ring_count = FORGE_RING_COUNT,
        .state = parts->exited ? LMSG_RECORDER_EXITED : LMSG_RECORDER_RUNNING,
        .heartbeat_ns = parts->heartbeat_ns,
        .dropped = parts->dropped,
        .generation = 1,
    };
    memcpy(header.magic, LMSG_RECORDER_MAGIC, sizeof header.magic);
    header.rings_offset = (header.history_offset + header.history_size + 7) / 8 * 8;
    header.checkpoints[1] = (lmsg_checkpoint){
        .next_seq = parts->next_seq,
        .timebase = {.ns_per_tick = 1000},
        .history = {.head_length = parts->head.length,
                    .start = circle + parts->after_seam.length,
                    .skip_from = 2 * circle - FORGE_SKIPPED,
                    .end = 2 * circle + parts->after_seam.length},
        .tails = {parts->tail, parts->tail},
    };

    const uint64_t circle_offset = header.history_offset + parts->head.length;
    forge_bytes(file, 0, (lmsg_slice){(const char *)&header, sizeof header});
    forge_bytes(file, header.sites_offset, parts->sites);
    forge_bytes(file, header.history_offset, parts->head);
    forge_bytes(file, circle_offset, parts->after_seam);
    forge_bytes(file, circle_offset + parts->after_seam.length, parts->before_seam);
    forge_ring(file, header.rings_offset, LMSG_SHARED_RING_SIZE, parts->tail, parts->rings[0]);
    forge_ring(file, header.rings_offset + LMSG_SHARED_RING_SIZE, LMSG_THREAD_RING_SIZE,
               parts->tail, parts->rings[1]);
    fflush(file);
}

#endif
