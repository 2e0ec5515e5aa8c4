/* Small rings, written at random and read through the merge. */
#include "unit.h"

#include "log/ring.h"
#include "recorder/merge.h"

enum {
    RINGS = 5,
    REGION = LMSG_RING_DATA_OFFSET + 1024
};

static _Alignas(8) char regions[RINGS][REGION];

static bool write_entry(lmsg_ring *ring, uint32_t payload, uint64_t ticks) {
    const uint32_t size = sizeof(lmsg_entry) + payload;
    const uint32_t stride = lmsg_entry_stride(size);
    if (!lmsg_ring_has_room(ring, stride) && !lmsg_ring_make_room(ring, stride)) {
        return false;
    }
    lmsg_entry *entry = lmsg_ring_next(ring);
    *entry = (lmsg_entry){.size = size, .ticks = ticks};
    memset(entry + 1, (int)(ticks % 251), payload);
    lmsg_ring_commit(ring, stride);
    return true;
}

static lmsg_ring_cursor cursor_over(const lmsg_ring *ring) {
    return (lmsg_ring_cursor){.data = ring->data,
                              .capacity = ring->capacity,
                              .position = ring->tail,
                              .end = ring->header->head};
}

static void entries_come_out_whole_and_in_order_of_time(void **state) {
    (void)state;
    static lmsg_merge merge;
    lmsg_ring rings[RINGS] = {0};
    lmsg_ring_cursor cursors[RINGS];
    for (int i = 0; i < RINGS; i++) {
        lmsg_ring_place(&rings[i], regions[i], REGION);
    }
    uint64_t seed = 7;
    uint64_t written = 0;
    uint64_t read = 0;
    for (int round = 0; round < 3000; round++) {
        for (uint32_t n = random_below(&seed, 40); n > 0; n--) {
            const uint32_t payload = random_below(&seed, random_below(&seed, 9) ? 60 : 990);
            written += write_entry(&rings[random_below(&seed, RINGS)], payload, written);
        }
        merge.count = 0;
        for (int i = 0; i < RINGS; i++) {
            cursors[i] = cursor_over(&rings[i]);
            lmsg_merge_add(&merge, &cursors[i]);
        }
        const lmsg_entry *entry;
        for (uint32_t n = random_below(&seed, 40); n > 0 && (entry = lmsg_merge_peek(&merge));
             n--) {
            assert_int_equal(entry->ticks, read++);
            for (size_t at = sizeof *entry; at < entry->size; at++) {
                assert_int_equal(((const uint8_t *)entry)[at], entry->ticks % 251);
            }
            lmsg_merge_advance(&merge);
        }
        for (int i = 0; i < RINGS; i++) {
            assert_false(cursors[i].damaged);
            rings[i].tail = cursors[i].position;
        }
    }
    assert_true(read > 20000);
}

static void a_damaged_size_ends_the_ring(void **state) {
    (void)state;
    static lmsg_merge merge;
    const uint32_t sizes[] = {0, 31, 1000, UINT32_MAX};
    for (size_t i = 0; i < LMSG_COUNT_OF(sizes); i++) {
        lmsg_ring ring = {0};
        lmsg_ring_place(&ring, regions[0], REGION);
        assert_true(write_entry(&ring, 8, 1));
        lmsg_entry *second = lmsg_ring_next(&ring);
        assert_true(write_entry(&ring, 8, 2));
        second->size = sizes[i];
        lmsg_ring_cursor cursor = cursor_over(&ring);
        lmsg_merge_add(&merge, &cursor);
        assert_non_null(lmsg_merge_peek(&merge));
        lmsg_merge_advance(&merge);
        assert_null(lmsg_merge_peek(&merge));
        assert_true(cursor.damaged);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(entries_come_out_whole_and_in_order_of_time),
        cmocka_unit_test(a_damaged_size_ends_the_ring),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
