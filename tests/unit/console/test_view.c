/* The store, the view, seeking and the viewport, against a plain list of the same lines. */
#include "unit.h"

#include "model/notes.h"
#include "model/seek.h"
#include "model/viewport.h"

#include <stdlib.h>

enum {
    LINE_COUNT = 30000
};

static const uint64_t never = UINT64_MAX;
static const char *const channel_names[] = {"ai", "ai.path", "aim", "net"};
static const char *const bodies[] = {"stuck", "stuck fast", "free", "a rare one"};

typedef struct line {
    uint8_t game;
    uint8_t level;
    uint8_t channel;
    uint8_t body;
} line;

typedef struct fixture {
    store store;
    view view;
    origin *games[2];
    line lines[LINE_COUNT];
    size_t count;
    bool shown[LINE_COUNT];
    lmsg_buffer text;
} fixture;

static fixture *start(uint64_t spool_limit) {
    fixture *self = calloc(1, sizeof *self);
    assert_non_null(self);
    store_open(&self->store, ".", spool_limit);
    view_open(&self->view, &self->store, 0);
    self->games[0] = kinds_add_origin(&self->store.kinds, "server");
    self->games[1] = kinds_add_origin(&self->store.kinds, "client");
    return self;
}

static void finish(fixture *self) {
    view_close(&self->view);
    store_close(&self->store);
    lmsg_buffer_free(&self->text);
    free(self);
}

static void store_text(fixture *self, uint8_t game) {
    lmsg_record record;
    assert_true(lmsg_record_parse(lmsg_buffer_slice(&self->text), &record));
    assert_non_null(store_add(&self->store, self->games[game], &record, false));
    lmsg_buffer_clear(&self->text);
}

static lmsg_record record_of(fixture *self, size_t index) {
    const line each = self->lines[index];
    lmsg_record record;
    lmsg_buffer_clear(&self->text);
    lmsg_buffer_printf(&self->text,
                       "2027-01-02T09:00:00.000000Z\t%zu\t%zu\tmain\t%d\t%s\tLog\t-\t%s", index,
                       index / 10, each.level, channel_names[each.channel], bodies[each.body]);
    assert_true(lmsg_record_parse(lmsg_buffer_slice(&self->text), &record));
    return record;
}

static void add(fixture *self, line each, size_t repeats) {
    for (; repeats > 0 && self->count < LINE_COUNT; repeats--) {
        self->lines[self->count] = each;
        record_of(self, self->count++);
        store_text(self, each.game);
    }
}

static void add_random(fixture *self, uint64_t *seed, size_t count) {
    for (const size_t end = LMSG_MIN(self->count + count, LINE_COUNT); self->count < end;) {
        const line each = {random_below(seed, 2), random_below(seed, 6), random_below(seed, 4),
                           random_below(seed, 200) ? random_below(seed, 3) : 3};
        add(self, each, random_below(seed, 3000) ? 1 + random_below(seed, 2) : 9000);
    }
}

static filter *parse(const char *text) {
    filter_error error;
    filter *parsed = filter_parse(lmsg_slice_of(text), &error);
    assert_non_null(parsed);
    return parsed;
}

static void work_out_shown(fixture *self, const char *filter_text, bool ai_is_hidden) {
    filter *plain = parse(filter_text);
    for (size_t i = 0; i < self->count; i++) {
        const lmsg_record record = record_of(self, i);
        filter_set_game(plain, lmsg_slice_of(self->games[self->lines[i].game]->name));
        self->shown[i] = i >= self->store.first_line && record.level >= self->view.level &&
                         !(ai_is_hidden && self->lines[i].channel < 2) &&
                         filter_matches(plain, &record);
    }
    filter_destroy(plain);
}

static void check_rows(fixture *self, direction way) {
    view_row row;
    view_result result = view_find(&self->view, way == FORWARD ? 0 : never, way, never, &row);
    uint64_t total = 0;
    for (size_t at = way == FORWARD ? 0 : self->count - 1; at < self->count;) {
        if (!self->shown[at]) {
            at += (size_t)way;
            continue;
        }
        const size_t near = at;
        size_t far = at;
        uint64_t count = 0;
        for (; at < self->count &&
               (!self->shown[at] || !memcmp(&self->lines[at], &self->lines[near], sizeof(line)));
             at += (size_t)way) {
            far = self->shown[at] ? at : far;
            count += self->shown[at];
        }
        assert_int_equal(result, VIEW_FOUND);
        assert_int_equal(row.first, LMSG_MIN(near, far));
        assert_int_equal(row.last, LMSG_MAX(near, far));
        assert_int_equal(row.count, count);
        total += count;
        result = view_step(&self->view, row, way, never, &row);
    }
    assert_int_equal(result, VIEW_NONE);
    assert_int_equal(view_sweep(&self->view, never), 100);
    assert_int_equal(view_count(&self->view, 0), total);
}

static void rows_are_those_of_a_plain_list_as_lines_come_and_go(void **) {
    static const char *const filters[] = {"",
                                          "rare",
                                          "!stuck",
                                          "channel:ai free",
                                          "game:client or rare",
                                          "frame<700",
                                          "level>=5 /fr.e/",
                                          "absent"};
    for (uint64_t round = 0; round < 16; round++) {
        uint64_t seed = round;
        fixture *self = start(round % 3 ? 1 << 30 : 1 << 20);
        const char *chosen = filters[round % LMSG_COUNT_OF(filters)];
        const bool hides = round % 5 == 1;
        channels_add(&self->store.kinds.channels, LMSG_SLICE("ai"), LMSG_SLICE(""))->hidden = hides;
        view_set_filter(&self->view, parse(chosen));
        for (int stage = 0; stage < 4; stage++) {
            add_random(self, &seed, random_below(&seed, 15000));
            if (stage == 2) {
                self->view.level = (uint8_t)random_below(&seed, 6);
                view_changed(&self->view);
            }
            work_out_shown(self, chosen, hides);
            check_rows(self, stage % 2 ? FORWARD : BACKWARD);
        }
        finish(self);
    }
}

static void lines_read_back_and_counts_follow_as_the_spool_wraps(void **) {
    uint64_t seed = 7;
    fixture *self = start(700 * 1000);
    add_random(self, &seed, LINE_COUNT);
    assert_in_range(self->store.first_line, 1, LINE_COUNT - 5000);
    uint64_t expected[LMSG_LEVEL_COUNT] = {};
    for (size_t i = 0; i < self->count; i++) {
        lmsg_record record;
        const kind *of = store_read(&self->store, i, &record);
        assert_int_equal(of != nullptr, i >= self->store.first_line);
        if (of) {
            assert_true(lmsg_slice_equals(record.line, record_of(self, i).line));
            expected[record.level]++;
        }
    }
    kinds_tally(&self->store.kinds);
    assert_memory_equal(self->store.kinds.level_counts, expected, sizeof expected);
    finish(self);
}

static void a_past_deadline_does_no_work(void **) {
    fixture *self = start(1 << 30);
    add(self, (line){}, LINE_COUNT);
    view_row row;
    assert_int_equal(view_find(&self->view, 0, FORWARD, 0, &row), VIEW_PENDING);
    assert_int_equal(view_sweep(&self->view, 0), 0);
    assert_int_equal(view_sweep(&self->view, never), 100);
    assert_int_equal(view_find(&self->view, 9, FORWARD, 0, &row), VIEW_FOUND);
    assert_int_equal(row.count, LINE_COUNT);
    finish(self);
}

static void a_seek_finds_the_nearest_shown_match_and_wraps(void **) {
    uint64_t seed = 3;
    fixture *self = start(1 << 30);
    add_random(self, &seed, LINE_COUNT);
    self->view.level = 4;
    work_out_shown(self, "rare", false);
    for (int round = 0; round < 60; round++) {
        const direction way = round % 2 ? FORWARD : BACKWARD;
        const size_t from =
            round < 4 ? (size_t)round / 2 * (LINE_COUNT - 1) : random_below(&seed, LINE_COUNT);
        size_t expected = from;
        while (!self->shown[expected]) {
            expected = (expected + LINE_COUNT + (size_t)way) % LINE_COUNT;
        }
        seek looking = {.way = way};
        seek_start(&looking, parse("rare"), from, way, true);
        assert_int_equal(seek_continue(&looking, &self->view, never), VIEW_FOUND);
        assert_int_equal(looking.line, expected);
        seek_start(&looking, parse("absent"), from, way, true);
        assert_int_equal(seek_continue(&looking, &self->view, never), VIEW_NONE);
    }
    finish(self);
}

static void a_reply_outlives_the_level_but_not_a_later_filter(void **) {
    fixture *self = start(1 << 30);
    self->view.level = LEVEL_FATAL;
    view_set_filter(&self->view, parse("absent"));
    note_append(&self->text, NOTE_REPLY, LEVEL_INFO, LMSG_SLICE("hi"), 0, 0);
    store_text(self, 0);
    note_append(&self->text, NOTE_NOTICE, LEVEL_INFO, LMSG_SLICE("restarted"), 0, 0);
    store_text(self, 0);
    view_sweep(&self->view, never);
    assert_int_equal(view_count(&self->view, 0), 2);
    view_set_filter(&self->view, parse("missing"));
    view_sweep(&self->view, never);
    assert_int_equal(view_count(&self->view, 0), 1);
    assert_int_equal(view_count(&self->view, 1), 1);
    finish(self);
}

static void channels_past_the_limit_are_lumped_and_still_filtered(void **) {
    fixture *self = start(1 << 30);
    for (int i = 0; i < KIND_LIMIT + 100; i++) {
        lmsg_buffer_printf(&self->text,
                           "2027-01-02T09:00:00.000000Z\t1\t1\tmain\t2\tc%06d\tLog\t-\tx", i);
        store_text(self, 0);
    }
    assert_int_equal(self->store.kinds.count, KIND_LIMIT + 1);
    view_set_filter(&self->view, parse("channel:c032800"));
    view_row row;
    assert_int_equal(view_find(&self->view, 0, FORWARD, never, &row), VIEW_FOUND);
    assert_int_equal(row.last, 32800);
    assert_int_equal(row.count, 1);
    finish(self);
}

static int32_t uneven_height(void *, view_row row) {
    return 1 + (int32_t)(row.last % 3);
}

static void the_selected_row_is_always_whole_on_the_screen(void **) {
    uint64_t seed = 11;
    fixture *self = start(1 << 30);
    add_random(self, &seed, 300);
    viewport port = {.view = &self->view, .measure = uneven_height, .following = true};
    for (int round = 0; round < 2000; round++) {
        const int32_t height = 1 + (int32_t)random_below(&seed, 30);
        const int32_t distance = (int32_t)random_below(&seed, 81) - 45;
        (round % 2 ? viewport_step : viewport_scroll)(&port, distance, never);
        viewport_lay_out(&port, height, never);
        const placed_row *current = viewport_current(&port);
        assert_in_range(current->y, 0, height - current->height);
        assert_true(port.rows[0].y <= 0);
        const uint64_t wanted = port.following ? self->count - 1 : port.selected;
        assert_in_range(wanted, current->row.first, current->row.last);
        for (size_t i = 1; i < port.count; i++) {
            assert_int_equal(port.rows[i].y, port.rows[i - 1].y + port.rows[i - 1].height);
            assert_int_equal(port.rows[i].row.first, port.rows[i - 1].row.last + 1);
        }
    }
    finish(self);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_are_those_of_a_plain_list_as_lines_come_and_go),
        cmocka_unit_test(lines_read_back_and_counts_follow_as_the_spool_wraps),
        cmocka_unit_test(a_past_deadline_does_no_work),
        cmocka_unit_test(a_seek_finds_the_nearest_shown_match_and_wraps),
        cmocka_unit_test(a_reply_outlives_the_level_but_not_a_later_filter),
        cmocka_unit_test(channels_past_the_limit_are_lumped_and_still_filtered),
        cmocka_unit_test(the_selected_row_is_always_whole_on_the_screen),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
