/* Small rings, written at random and read through the merge. */
#include "unit.h"

#include "log/ring.h"
#include "recorder/merge.h"

enum {
    RINGS = 5,
    REGION = LMSG_RING_DATA_OFFSET + 1024
};

static alignas(8) char regions[RINGS][REGION];

typedef struct ring_and_pen {
    lmsg_ring ring;
    lmsg_pen_ pen;
} ring_and_pen;

static void place(ring_and_pen *both, char *region) {
    memset(region, 0, REGION);
    lmsg_ring_place(&both->ring, region, REGION);
    lmsg_ring_attach(&both->ring, &both->pen);
}

static bool write_entry(ring_and_pen *both, uint32_t payload, uint64_t ticks) {
    const uint32_t size = sizeof(lmsg_entry) + payload;
    const uint32_t stride = lmsg_entry_stride(size);
    if (!lmsg_pen_find_room_(&both->pen, stride) &&
        !lmsg_ring_make_room(&both->ring, &both->pen, stride)) {
        return false;
    }
    lmsg_entry *entry = lmsg_pen_entry(&both->pen);
    *entry = (lmsg_entry){.size = size, .ticks = ticks};
    memset(entry + 1, (int)(ticks % 251), payload);
    lmsg_pen_commit_(&both->pen, stride);
    return true;
}

static lmsg_ring_cursor cursor_over(const lmsg_ring *ring) {
    return (lmsg_ring_cursor){.data = ring->data,
                              .capacity = ring->capacity,
                              .position = ring->ends->tail,
                              .end = lmsg_ring_head(ring)};
}

static void entries_come_out_whole_and_in_order_of_time(void **) {
    static lmsg_merge merge;
    ring_and_pen rings[RINGS] = {};
    lmsg_ring_cursor cursors[RINGS];
    for (int i = 0; i < RINGS; i++) {
        place(&rings[i], regions[i]);
    }
    uint64_t seed = 7;
    uint64_t written = 0;
    uint64_t read = 0;
    uint64_t followers = 0;
    for (int round = 0; round < 3000; round++) {
        for (uint32_t n = random_below(&seed, 40); n > 0; n--) {
            const uint32_t payload = random_below(&seed, random_below(&seed, 9) ? 60 : 990);
            written += write_entry(&rings[random_below(&seed, RINGS)], payload, written);
        }
        merge.count = 0;
        for (int i = 0; i < RINGS; i++) {
            cursors[i] = cursor_over(&rings[i].ring);
            lmsg_merge_add(&merge, &cursors[i]);
        }
        lmsg_entry_run run;
        for (uint32_t n = random_below(&seed, 40);
             n > 0 && (run = lmsg_merge_peek(&merge)).first;) {
            const lmsg_entry *entry = run.first;
            size_t taken = 0;
            do {
                assert_int_equal(entry->ticks, read++);
                for (size_t at = sizeof *entry; at < entry->size; at++) {
                    assert_int_equal(((const uint8_t *)entry)[at], entry->ticks % 251);
                }
                followers += taken > 0;
                taken += lmsg_entry_stride(entry->size);
            } while (--n > 0 && (entry = lmsg_entry_run_at(run, taken)));
            lmsg_merge_advance(&merge, taken);
        }
        for (int i = 0; i < RINGS; i++) {
            assert_false(cursors[i].damaged);
            rings[i].ring.ends->tail = cursors[i].position;
            if (random_below(&seed, 5) == 0) { /* the ring goes to another thread */
                rings[i].pen = (lmsg_pen_){};
                lmsg_ring_attach(&rings[i].ring, &rings[i].pen);
            }
        }
    }
    assert_true(read > 20000 && followers > 2000);
}

static void a_damaged_size_ends_the_ring(void **) {
    static lmsg_merge merge;
    const uint32_t sizes[] = {0, 31, 1000, UINT32_MAX};
    for (size_t i = 0; i < LMSG_COUNT_OF(sizes); i++) {
        ring_and_pen ring = {};
        place(&ring, regions[0]);
        assert_true(write_entry(&ring, 8, 1));
        lmsg_entry *second = lmsg_pen_entry(&ring.pen);
        assert_true(write_entry(&ring, 8, 2));
        second->size = sizes[i];
        lmsg_ring_cursor cursor = cursor_over(&ring.ring);
        lmsg_merge_add(&merge, &cursor);
        const lmsg_entry_run run = lmsg_merge_peek(&merge);
        assert_non_null(run.first);
        assert_null(lmsg_entry_run_at(run, sizeof(lmsg_entry) + 8));
        lmsg_merge_advance(&merge, sizeof(lmsg_entry) + 8);
        assert_null(lmsg_merge_peek(&merge).first);
        assert_true(cursor.damaged);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(entries_come_out_whole_and_in_order_of_time),
        cmocka_unit_test(a_damaged_size_ends_the_ring),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
