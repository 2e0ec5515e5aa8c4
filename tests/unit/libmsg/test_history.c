/* The history under random appends and readers of every pace. Each line starts with its seq. */
#include "unit.h"

#include "base/buffer.h"
#include "stream/store.h"

#include <stdlib.h>

enum {
    REGION = 1024 * 1024,
    HEAD = 100 * 1024,
    BACKLOG = 2 * REGION,
    ROOM = 80 * 1024,
};

typedef struct fixture {
    char *region;
    lmsg_history *history;
    uint64_t seed;
} fixture;

typedef struct tally {
    lmsg_reader reader;
    uint64_t next;
    uint64_t lost;
    uint64_t aged;
} tally;

static int set_up(void **state) {
    fixture *f = calloc(1, sizeof *f);
    f->region = malloc(REGION);
    f->history = lmsg_history_create((lmsg_history_sizes){REGION, HEAD, BACKLOG});
    lmsg_history_place(f->history, f->region);
    *state = f;
    return 0;
}

static int tear_down(void **state) {
    fixture *f = *state;
    lmsg_history_destroy(f->history);
    free(f->region);
    free(f);
    return 0;
}

/* Half of the time, the history's own room, all scribbled on. */
static lmsg_buffer open_lines(fixture *f) {
    if (random_below(&f->seed, 2) == 0 || !lmsg_history_make_room(f->history, ROOM)) {
        return (lmsg_buffer){};
    }
    return lmsg_buffer_within(memset(lmsg_history_room(f->history, ROOM), '?', ROOM), ROOM);
}

/* Returns the bytes appended: 0 if a lossless reader holds the history back. */
static size_t append_some(fixture *f) {
    lmsg_buffer lines = open_lines(f);
    const bool large = random_below(&f->seed, 200) == 0;
    const uint32_t count = large ? 1 : 1 + random_below(&f->seed, 1U << random_below(&f->seed, 10));
    for (uint32_t i = 0; i < count; i++) {
        lmsg_buffer_printf(&lines, "%llu %*s\n",
                           (unsigned long long)lmsg_history_next_seq(f->history) + i,
                           (int)random_below(&f->seed, large ? REGION / 2 : 100), "");
    }
    const size_t length = lmsg_history_make_room(f->history, lines.length) ? lines.length : 0;
    if (length > 0) {
        lmsg_history_append(f->history, lmsg_buffer_slice(&lines), count);
    }
    lmsg_buffer_free(&lines);
    lmsg_history_trim(f->history);
    return length;
}

static void append_bytes(fixture *f, size_t wanted) {
    for (size_t total = 0; total < wanted;) {
        total += append_some(f);
    }
}

static void check_lines(lmsg_slice lines, uint64_t *next) {
    assert_true(lines.length == 0 || lines.data[lines.length - 1] == '\n');
    while (lines.length > 0) {
        lmsg_slice line = lmsg_slice_split(&lines, '\n');
        uint64_t seq = 0;
        assert_true(lmsg_slice_to_u64(lmsg_slice_split(&line, ' '), &seq));
        assert_int_equal(seq, (*next)++);
    }
}

static bool read_once(fixture *f, tally *t) {
    const lmsg_reading reading = lmsg_history_read(f->history, &t->reader);
    if (reading.gap_count > 0) {
        assert_int_equal(reading.gap_from, t->next);
        t->next += reading.gap_count;
        *(reading.aged_out ? &t->aged : &t->lost) += reading.gap_count;
    }
    check_lines(reading.lines, &t->next);
    return reading.gap_count > 0 || reading.lines.length > 0;
}

static void attach(fixture *f, tally *t, uint64_t from, bool lossless) {
    *t = (tally){.next = from};
    lmsg_history_attach(f->history, &t->reader, from, lossless);
}

static void finish(fixture *f, tally *t) {
    while (read_once(f, t)) {
    }
    assert_int_equal(t->next, lmsg_history_next_seq(f->history));
    lmsg_history_detach(f->history, &t->reader);
}

static void a_late_reader_gets_the_head_a_notice_and_the_rest(void **state) {
    tally late;
    append_bytes(*state, 5 * REGION);
    attach(*state, &late, 1, false);
    assert_true(read_once(*state, &late) && late.aged == 0);
    append_bytes(*state, REGION);
    finish(*state, &late);
    assert_true(late.aged > 0);
    assert_int_equal(late.lost, 0);
}

static void past_the_backlog_the_gap_is_exact(void **state) {
    tally stopped;
    attach(*state, &stopped, 1, false);
    append_bytes(*state, 3 * BACKLOG);
    finish(*state, &stopped);
    assert_true(stopped.lost > 0);
    assert_int_equal(stopped.aged, 0);
}

static void a_reader_starts_at_any_record(void **state) {
    fixture *f = *state;
    for (int round = 0; round < 100; round++) {
        append_some(f);
        tally t;
        attach(f, &t, 1 + random_next(&f->seed) % lmsg_history_next_seq(f->history), false);
        finish(f, &t);
        assert_int_equal(t.lost, 0);
    }
}

/* Reads the circle as a recorder's reader does, from the bounds alone. */
static void check_bounds(const fixture *f) {
    const lmsg_history_bounds *bounds = lmsg_history_get_bounds(f->history);
    const uint64_t size = REGION - bounds->head_length;
    const char *circle = f->region + bounds->head_length;
    uint64_t next = 1;
    check_lines((lmsg_slice){f->region, bounds->head_length}, &next);
    assert_true(bounds->end - bounds->start <= size);
    if (bounds->start < bounds->end) {
        next = strtoull(circle + bounds->start % size, nullptr, 10);
    }
    for (uint64_t at = bounds->start; at < bounds->end; at += size - at % size) {
        uint64_t stop = LMSG_MIN(bounds->end, at + size - at % size);
        stop = bounds->skip_from >= at ? LMSG_MIN(stop, bounds->skip_from) : stop;
        check_lines((lmsg_slice){circle + at % size, stop - at}, &next);
    }
    assert_int_equal(next, lmsg_history_next_seq(f->history));
}

static void readers_of_every_pace_account_for_every_line(void **state) {
    fixture *f = *state;
    tally lossless;
    tally quick;
    tally slow;
    attach(f, &lossless, 1, true);
    attach(f, &quick, 1, false);
    attach(f, &slow, 1, false);
    int held_back = 0;
    for (int step = 0; step < 3000; step++) {
        if (append_some(f) == 0) {
            held_back++;
            read_once(f, &lossless);
        }
        read_once(f, &quick);
        if (step % 50 == 0) {
            read_once(f, &slow);
            check_bounds(f);
        }
    }
    finish(f, &lossless);
    finish(f, &quick);
    finish(f, &slow);
    assert_true(held_back > 0 && slow.lost > 0);
    assert_int_equal(lossless.lost + quick.lost, 0);
}

static bool append_line(fixture *f, int length) {
    lmsg_buffer line = {};
    lmsg_buffer_printf(&line, "%-*llu\n", length - 1,
                       (unsigned long long)lmsg_history_next_seq(f->history));
    const bool has_room = lmsg_history_make_room(f->history, line.length);
    if (has_room) {
        lmsg_history_append(f->history, lmsg_buffer_slice(&line), 1);
    }
    lmsg_buffer_free(&line);
    return has_room;
}

static void a_lossless_reader_leaves_room_for_the_last_lines(void **state) {
    enum {
        LINE = 1000
    };
    fixture *f = *state;
    append_bytes(f, 3 * REGION);
    const uint64_t needed = lmsg_history_next_seq(f->history);
    tally held;
    attach(f, &held, needed, true);
    size_t lag = 0;
    for (; append_line(f, LINE); lag += LINE) {
    }
    assert_in_range(lag, REGION / 4, REGION / 2);

    held.reader.lossless = false;
    for (size_t more = 0; more < REGION / 4; more += LINE) {
        assert_true(append_line(f, LINE));
    }
    const lmsg_history_bounds *bounds = lmsg_history_get_bounds(f->history);
    const char *oldest =
        f->region + bounds->head_length + bounds->start % (REGION - bounds->head_length);
    assert_in_range(strtoull(oldest, nullptr, 10), 1, needed);
    finish(f, &held);
}

int main(void) {
#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)
    const struct CMUnitTest tests[] = {
        TEST(a_late_reader_gets_the_head_a_notice_and_the_rest),
        TEST(past_the_backlog_the_gap_is_exact),
        TEST(a_reader_starts_at_any_record),
        TEST(a_lossless_reader_leaves_room_for_the_last_lines),
        TEST(readers_of_every_pace_account_for_every_line),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
