/* The loop that leaps to the next line that holds a needle. Three bytes of each needle are sought,
 * 64 places at a time, and only where all stand is the rest compared.
 *
 * It is compiled once for each width of vector. The including file defines the type `lane`, its
 * `lane_mask`, and LANE_TARGET, the attribute that lets a function use them. */
#ifndef MSGCON_FILTER_LEAP_LOOP_H
#define MSGCON_FILTER_LEAP_LOOP_H

#include "filter/needles.h"
#include "wire/scan.h"

#define LEAP_STEP static LANE_TARGET LMSG_ALWAYS_INLINE

enum {
    CASE_BIT = 0x20,
    REACH = LMSG_WINDOW_SIZE + NEEDLE_LENGTH_LIMIT, /* bytes that one round may read */
};

typedef struct probe {
    lane bytes[NEEDLE_PROBES];
    size_t offsets[NEEDLE_PROBES];
} probe;

LEAP_STEP lane load(const char *bytes) {
    lane loaded;
    memcpy(&loaded, bytes, sizeof loaded);
    return loaded;
}

LEAP_STEP lane probed(const char *at, const probe *sought, size_t index) {
    return (load(at + sought->offsets[index]) | CASE_BIT) == sought->bytes[index];
}

LEAP_STEP uint64_t suspects_at(const char *at, const probe *probes, size_t count) {
    const lane first = load(at);
    const lane second = load(at + 1);
    lane found = ((first == '\\') & (second == 'x')) | ((first == '\n') & (second == '{')) |
                 ((first == 'D') & (load(at + strlen("Dropped")) == '\t'));
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        found |= probed(at, &probes[i], 0) & probed(at, &probes[i], 1) & probed(at, &probes[i], 2);
    }
    return lane_mask(found);
}

LEAP_STEP uint64_t agreeing(const char *a, const char *b) {
    return lmsg_lane_mask((lmsg_lane_load(a) | CASE_BIT) == (lmsg_lane_load(b) | CASE_BIT));
}

LEAP_STEP bool matters(const needles *self, size_t count, const char *at) {
    const size_t high = NEEDLE_LENGTH_LIMIT - LMSG_LANE_SIZE;
    for (size_t i = 0; i < count; i++) {
        const needle *item = &self->items[i];
        const uint64_t same = agreeing(at, item->text) | agreeing(at + high, item->text + high)
                                                             << high;
        if (lmsg_mask_first(~same) >= item->length) {
            return true;
        }
    }
    return at[0] == '\\' || at[0] == '\n' || at[0] == 'D';
}

LEAP_STEP const char *line_start(const char *start, const char *at) {
    for (; at - start >= LMSG_WINDOW_SIZE; at -= LMSG_WINDOW_SIZE) {
        const uint64_t ends = lmsg_window_find(at - LMSG_WINDOW_SIZE, '\n');
        if (ends) {
            return at - __builtin_clzll(ends);
        }
    }
    const uint64_t ends = lmsg_window_find(start, '\n') & ((UINT64_C(1) << (at - start)) - 1);
    return ends ? start + LMSG_WINDOW_SIZE - __builtin_clzll(ends) : start;
}

LEAP_STEP const char *leap_with(const needles *self, size_t count, lmsg_slice block) {
    probe probes[NEEDLE_LIMIT];
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
#pragma GCC unroll 3
        for (size_t index = 0; index < NEEDLE_PROBES; index++) {
            const size_t offset = self->items[i].probes[index];
            probes[i].offsets[index] = offset;
            probes[i].bytes[index] = (lane){} + (int8_t)(self->items[i].text[offset] | CASE_BIT);
        }
    }
    const char *const last = block.data + block.length - REACH;
    const char *at = block.data;
    for (; at <= last; at += LMSG_WINDOW_SIZE) {
        uint64_t suspects = 0;
#pragma GCC unroll 4
        for (size_t offset = 0; offset < LMSG_WINDOW_SIZE; offset += sizeof(lane)) {
            suspects |= suspects_at(at + offset, probes, count) << offset;
        }
        for (; suspects; suspects &= suspects - 1) {
            if (matters(self, count, at + lmsg_mask_first(suspects))) {
                return line_start(block.data, at + lmsg_mask_first(suspects));
            }
        }
    }
    return line_start(block.data, at);
}

LEAP_STEP const char *leap(const needles *self, lmsg_slice block) {
    if (self->count == 0 || block.length < REACH || block.data[0] == '{') {
        return block.data;
    }
    /* With a constant count the probes stay in registers. */
    switch (self->count) {
    case 1:
        return leap_with(self, 1, block);
    case 2:
        return leap_with(self, 2, block);
    case 3:
        return leap_with(self, 3, block);
    default:
        return leap_with(self, self->count, block);
    }
}

#endif
