/* Leaping to the next line that holds a needle. Two bytes of each needle are sought, 64 places at a
 * time, and only where both stand is the rest compared. */
#include "filter/needles.h"

#include "wire/scan.h"

enum {
    CASE_BIT = 0x20,
    REACH = LMSG_WINDOW_SIZE + NEEDLE_LENGTH_LIMIT, /* bytes that one step may read */
};

static const lmsg_slice DROPPED = {"Dropped\t", 8};

typedef struct probe {
    lmsg_lane bytes[2];
    size_t offsets[2];
} probe;

static probe probe_of(const needle *item) {
    probe made = {.offsets = {item->probes[0], item->probes[1]}};
    made.bytes[0] += (int8_t)(item->text[item->probes[0]] | CASE_BIT);
    made.bytes[1] += (int8_t)(item->text[item->probes[1]] | CASE_BIT);
    return made;
}

static LMSG_ALWAYS_INLINE uint64_t lane_suspects(const char *at, const probe *probes,
                                                 size_t count) {
    const lmsg_lane bytes = lmsg_lane_load(at);
    lmsg_lane found = (bytes == '\\') | (bytes == '{') |
                      ((bytes == 'D') & (lmsg_lane_load(at + DROPPED.length - 1) == '\t'));
    for (size_t i = 0; i < count; i++) {
        found |= ((lmsg_lane_load(at + probes[i].offsets[0]) | CASE_BIT) == probes[i].bytes[0]) &
                 ((lmsg_lane_load(at + probes[i].offsets[1]) | CASE_BIT) == probes[i].bytes[1]);
    }
    return lmsg_lane_mask(found);
}

static LMSG_ALWAYS_INLINE bool holds(const char *at, const needle *item) {
    const uint64_t low =
        lmsg_lane_mask((lmsg_lane_load(at) | CASE_BIT) == (lmsg_lane_load(item->text) | CASE_BIT));
    const size_t high_offset = NEEDLE_LENGTH_LIMIT - LMSG_LANE_SIZE;
    const uint64_t high = lmsg_lane_mask((lmsg_lane_load(at + high_offset) | CASE_BIT) ==
                                         (lmsg_lane_load(item->text + high_offset) | CASE_BIT));
    return lmsg_mask_first(~(low | high << high_offset)) >= item->length;
}

static LMSG_ALWAYS_INLINE bool matters(const needles *self, size_t count, const char *start,
                                       const char *at) {
    for (size_t i = 0; i < count; i++) {
        if (holds(at, &self->items[i])) {
            return true;
        }
    }
    return (at[0] == '\\' && at[1] == 'x') || (at[0] == '{' && (at == start || at[-1] == '\n')) ||
           memcmp(at, DROPPED.data, DROPPED.length) == 0;
}

static const char *line_start(const char *start, const char *at) {
    for (; at - start >= LMSG_WINDOW_SIZE; at -= LMSG_WINDOW_SIZE) {
        const uint64_t ends = lmsg_window_find(at - LMSG_WINDOW_SIZE, '\n');
        if (ends) {
            return at - __builtin_clzll(ends);
        }
    }
    const uint64_t ends = lmsg_window_find(start, '\n') & ((UINT64_C(1) << (at - start)) - 1);
    return ends ? start + LMSG_WINDOW_SIZE - __builtin_clzll(ends) : start;
}

static LMSG_ALWAYS_INLINE const char *leap(const needles *self, size_t count, lmsg_slice block) {
    probe probes[NEEDLE_LIMIT];
    for (size_t i = 0; i < count; i++) {
        probes[i] = probe_of(&self->items[i]);
    }
    const char *const last = block.data + block.length - REACH;
    const char *at = block.data;
    for (; at <= last; at += LMSG_WINDOW_SIZE) {
        uint64_t suspects = lane_suspects(at, probes, count) |
                            lane_suspects(at + 16, probes, count) << 16 |
                            lane_suspects(at + 32, probes, count) << 32 |
                            lane_suspects(at + 48, probes, count) << 48;
        for (; suspects; suspects &= suspects - 1) {
            const char *suspect = at + lmsg_mask_first(suspects);
            if (matters(self, count, block.data, suspect)) {
                return line_start(block.data, suspect);
            }
        }
    }
    return line_start(block.data, at);
}

const char *needles_leap(const needles *self, lmsg_slice block) {
    if (self->count == 0 || block.length < REACH) {
        return block.data;
    }
    /* With a constant count the probes stay in registers. */
    switch (self->count) {
    case 1:
        return leap(self, 1, block);
    case 2:
        return leap(self, 2, block);
    default:
        return leap(self, self->count, block);
    }
}
