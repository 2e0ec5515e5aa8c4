/* The spool when its disk is full or its folder is missing. */
#include "unit.h"

#include "model/spool.h"

#include <signal.h>
#include <sys/resource.h>

enum {
    BLOCK = 300 * 1000
};

/* Appends 50 MB, then reads back all that is left. Returns how much that is. */
static uint64_t fill_and_check(const char *folder, rlim_t disk) {
    static char block[BLOCK];
    struct rlimit before;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &before), 0);
    signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){disk, before.rlim_max}), 0);
    spool ring;
    spool_open(&ring, folder, UINT64_C(1) << 32);
    for (int i = 0; i < 170; i++) {
        memset(block, i, sizeof block);
        uint64_t position;
        if (i % 3 != 0 && spool_reserve(&ring, sizeof block, &position)) {
            assert_true(spool_fill(&ring, position, (lmsg_slice){block, sizeof block}));
        } else {
            spool_append(&ring, (lmsg_slice){block, sizeof block});
        }
    }
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &before), 0);
    assert_int_not_equal(ring.error, 0);
    assert_false(spool_read(&ring, ring.oldest - 1, block, 1));
    for (uint64_t i = (ring.oldest + BLOCK - 1) / BLOCK; i < 170; i++) {
        assert_true(spool_read(&ring, i * BLOCK, block, sizeof block));
        assert_int_equal((uint8_t)block[0], i);
        assert_memory_equal(block, block + 1, sizeof block - 1);
    }
    const uint64_t kept = ring.end - ring.oldest;
    spool_close(&ring);
    return kept;
}

static void a_full_disk_makes_the_ring_smaller(void **) {
    assert_in_range(fill_and_check(".", 40 * LMSG_MIB), 40 * LMSG_MIB - BLOCK, 40 * LMSG_MIB);
}

static void with_no_room_or_no_folder_it_lives_in_memory(void **) {
    assert_int_equal(fill_and_check(".", LMSG_MIB), SPOOL_MEMORY_LIMIT);
    assert_int_equal(fill_and_check("no-such-folder", LMSG_MIB), SPOOL_MEMORY_LIMIT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_full_disk_makes_the_ring_smaller),
        cmocka_unit_test(with_no_room_or_no_folder_it_lives_in_memory),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
