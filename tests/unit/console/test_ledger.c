/* Each record gets through once, however the wire and the recorder take turns. */
#include "unit.h"

#include "client/ledger.h"
#include "wire/record.h"

#include <inttypes.h>

enum {
    MOST = 400,
    TEXTS = 5,
};

typedef struct tally {
    lmsg_buffer log; /* "1 2 [3-5] 6" */
    uint64_t copies[MOST];
    uint64_t missing;
} tally;

static void count_lines(void *user, lmsg_slice lines) {
    tally *seen = user;
    while (lines.length > 0) {
        lmsg_record record;
        uint64_t text = 0;
        assert_true(lmsg_record_take(&lines, &record));
        assert_true(lmsg_slice_to_u64(record.body, &text));
        seen->copies[text]++;
        lmsg_buffer_printf(&seen->log, "%" PRIu64 " ", text);
    }
}

static void count_gap(void *user, lmsg_rpc_gap gap) {
    tally *seen = user;
    seen->missing += gap.count;
    lmsg_buffer_printf(&seen->log, "[%" PRIu64 "-%" PRIu64 "] ", gap.from,
                       gap.from + gap.count - 1);
}

static ledger ledger_for(tally *seen) {
    return (ledger){.on_lines = count_lines, .on_gap = count_gap, .user = seen, .next_seq = 1};
}

/* Record `seq` has the body texts[seq], or its own number if there are no texts. */
static void write_lines(lmsg_buffer *out, const uint64_t *texts, uint64_t from, uint64_t end) {
    for (uint64_t seq = from; seq < end; seq++) {
        lmsg_buffer_printf(out,
                           "2027-01-02T09:00:00.%06zuZ\t%" PRIu64
                           "\t7\tmain\t2\tai\tLog\ta.c:1\t%" PRIu64 "\n",
                           out->length, seq, texts ? texts[seq] : seq);
    }
}

static void wire(ledger *book, const uint64_t *texts, uint64_t from, uint64_t end) {
    lmsg_buffer lines = {};
    write_lines(&lines, texts, from, end);
    ledger_take_lines(book, lmsg_buffer_slice(&lines));
    lmsg_buffer_free(&lines);
}

/* A recorder that holds the formatted lines [oldest, formatted) and the others up to `end`. */
static void recorder(ledger *book, const uint64_t *texts, lmsg_game_state state, uint64_t oldest,
                     uint64_t formatted, uint64_t end) {
    const uint64_t from = LMSG_MAX(oldest, book->next_seq);
    lmsg_snapshot snapshot = {.state = state,
                              .gap_from = book->next_seq,
                              .gap_count = from - book->next_seq,
                              .provisional_seq = formatted,
                              .next_seq = end};
    write_lines(&snapshot.lines, texts, from, formatted);
    snapshot.provisional_offset = snapshot.lines.length;
    write_lines(&snapshot.lines, texts, formatted, end);
    ledger_take_snapshot(book, &snapshot,
                         state == LMSG_GAME_STOPPED ? LEDGER_TO_COME : LEDGER_LOST);
    lmsg_buffer_free(&snapshot.lines);
}

static void conclude(ledger *book, tally *seen, const char *log) {
    assert_string_equal(lmsg_buffer_text(&seen->log), log);
    ledger_reset(book, 0);
    lmsg_buffer_free(&seen->log);
}

static void a_dead_game_is_finished_from_its_recorder(void **) {
    tally seen = {};
    ledger book = ledger_for(&seen);
    wire(&book, nullptr, 1, 3);
    recorder(&book, nullptr, LMSG_GAME_CRASHED, 6, 8, 10);
    assert_int_equal(book.next_seq, 10);
    conclude(&book, &seen, "1 2 [3-5] 6 7 8 9 ");
}

static void unformatted_lines_are_known_under_other_numbers(void **) {
    tally seen = {};
    ledger book = ledger_for(&seen);
    recorder(&book, (const uint64_t[]){0, 1, 7, 8, 7}, LMSG_GAME_STOPPED, 1, 2, 5);
    wire(&book, (const uint64_t[]){0, 1, 8, 9, 7, 7, 7}, 1, 7);
    assert_int_equal(book.early.count, 0);
    conclude(&book, &seen, "1 7 8 7 9 7 ");
}

static void a_backlog_follows_the_last_lines_of_a_stopped_game(void **) {
    tally seen = {};
    ledger book = ledger_for(&seen);
    wire(&book, nullptr, 1, 2);
    recorder(&book, nullptr, LMSG_GAME_STOPPED, 4, 6, 7);
    recorder(&book, nullptr, LMSG_GAME_STOPPED, 4, 6, 8);
    wire(&book, nullptr, 2, 9);
    conclude(&book, &seen, "1 4 5 6 7 2 3 8 ");
}

static void a_gap_leaves_out_what_was_shown(void **) {
    tally seen = {};
    ledger book = ledger_for(&seen);
    recorder(&book, nullptr, LMSG_GAME_STOPPED, 3, 5, 7);
    ledger_take_gap(&book, (lmsg_rpc_gap){1, 9, false});
    wire(&book, nullptr, 10, 11);
    conclude(&book, &seen, "3 4 5 6 [1-2] [7-9] 10 ");
}

static void any_mix_of_stops_gives_each_line_once(void **) {
    for (uint64_t round = 0; round < 2000; round++) {
        uint64_t seed = round;
        uint64_t texts[MOST];
        uint64_t expected[TEXTS] = {};
        tally seen = {};
        ledger book = ledger_for(&seen);
        uint64_t sent = 1;
        uint64_t formatted = 1;
        uint64_t end = 1;
        for (int turn = 0; turn < 20; turn++) {
            for (uint32_t more = random_below(&seed, 12); more > 0; more--) {
                texts[end] = random_below(&seed, TEXTS);
                expected[texts[end++]]++;
            }
            /* The game merges its rings in an order of its own. */
            if (end - formatted >= 2) {
                const uint64_t moved = texts[formatted];
                texts[formatted] = texts[end - 1];
                texts[end - 1] = moved;
            }
            formatted += random_below(&seed, (uint32_t)(end - formatted + 1));
            const uint64_t next = sent + random_below(&seed, (uint32_t)(formatted - sent + 1));
            wire(&book, texts, sent, next);
            sent = next;
            if (random_below(&seed, 2)) {
                recorder(&book, texts, LMSG_GAME_STOPPED, formatted > 6 ? formatted - 6 : 1,
                         formatted, end);
            }
        }
        if (round % 2) {
            wire(&book, texts, sent, end);
        } else {
            recorder(&book, texts, LMSG_GAME_CRASHED, 1, formatted, end);
        }
        assert_memory_equal(seen.copies, expected, sizeof expected);
        assert_int_equal(seen.missing, 0);
        assert_int_equal(book.next_seq, end);
        ledger_reset(&book, 0);
        lmsg_buffer_free(&seen.log);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_dead_game_is_finished_from_its_recorder),
        cmocka_unit_test(unformatted_lines_are_known_under_other_numbers),
        cmocka_unit_test(a_backlog_follows_the_last_lines_of_a_stopped_game),
        cmocka_unit_test(a_gap_leaves_out_what_was_shown),
        cmocka_unit_test(any_mix_of_stops_gives_each_line_once),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
