/* When a writer wakes the formatter, with this test standing in for that. */
#include "unit.h"

#include "log/alerts.h"
#include "log/rings.h"
#include "log/writer.h"

static void note_wake(void *user) {
    *(bool *)user = true;
}

/* The formatter takes all there is, at random moments and whenever it is woken. */
static void it_is_woken_with_half_the_ring_to_spare(void **) {
    static const char TEXT[LMSG_KIB * 16];
    lmsg_recorder recorder;
    bool woken = false;
    assert_true(lmsg_recorder_open(&recorder, nullptr, "writer", "run"));
    const lmsg_alert_target target = {note_wake, &woken, &recorder.header->dropped};
    lmsg_alerts_connect(&target);
    lmsg_rings_open(&recorder);
    lmsg_thread_realtime(true);
    lmsg_ring *ring = lmsg_this_writer.ring;
    uint64_t seed = 3;
    uint32_t wakes = 0;
    for (int round = 0; round < 50000; round++) {
        lmsg_write(LMSG_LEVEL_INFO, "test", TEXT,
                   random_below(&seed, round % 8 ? 3000 : sizeof TEXT));
        const uint64_t waiting = lmsg_ring_head(ring) - ring->ends->tail;
        assert_true(woken || waiting <= ring->capacity / 2);
        wakes += woken;
        if (woken || random_below(&seed, 60) == 0) {
            woken = false;
            lmsg_alerts_awake();
            lmsg_rings_release(ring, lmsg_ring_head(ring));
        }
    }
    assert_true(wakes > 300);
    assert_int_equal(recorder.header->dropped, 0);
    lmsg_rings_close();
    lmsg_writer_leave();
    lmsg_alerts_connect(nullptr);
    lmsg_recorder_close(&recorder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_is_woken_with_half_the_ring_to_spare),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
