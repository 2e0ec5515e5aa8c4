/* Clients' queues, with this one thread playing both the server and the game. */
#include "replies.h"

#include "control/lifetime.h"
#include "control/queue.h"

#include <stdlib.h>

static lmsg_queue *first;
static lmsg_queue *second;

static int open_queues(void **) {
    lmsg_control_start(UINT32_MAX);
    first = lmsg_queue_open(1);
    second = lmsg_queue_open(2);
    return !first || !second;
}

static int close_queues(void **) {
    lmsg_queue_close(first);
    lmsg_queue_close(second);
    return lmsg_queues.count != 0 || lmsg_queues.closed_weight != 0;
}

static void submit_as(lmsg_queue *queue, const char *line, lmsg_request request) {
    request.text = request.tag = lmsg_slice_of(line);
    assert_true(lmsg_queue_submit(queue, &request));
}

static void submit(lmsg_queue *queue, const char *line) {
    submit_as(queue, line, (lmsg_request){});
}

static void step(void) {
    while (lmsg_requests_step() == 0) {
    }
}

/* Takes the next reply, which must be to this line, and returns its frame. */
static uint64_t expect(lmsg_queue *queue, const char *line, lmsg_outcome outcome) {
    lmsg_reply *taken = lmsg_queue_take_reply(queue);
    assert_non_null(taken);
    assert_slice_equal(taken->tag, line);
    assert_int_equal(taken->outcome, outcome);
    assert_int_equal(taken->error.length > 0, outcome != LMSG_OUTCOME_OK);
    const uint64_t frame = taken->frame;
    lmsg_reply_free(taken);
    return frame;
}

static void a_wait_holds_only_its_own_client(void **) {
    const uint64_t start = lmsg_current_frame();
    submit(first, "wait 2");
    submit(first, "help");
    submit_as(first, "turn", (lmsg_request){.kind = LMSG_REQUEST_TURN});
    submit(second, "types; channels");
    submit(second, "nope");
    step();
    expect(second, "types; channels", LMSG_OUTCOME_OK);
    assert_null(lmsg_queue_take_reply(second));
    lmsg_frame();
    expect(second, "nope", LMSG_OUTCOME_UNKNOWN);
    lmsg_frame();
    step();
    assert_null(lmsg_queue_take_reply(first));
    lmsg_frame();
    assert_int_equal(expect(first, "wait 2", LMSG_OUTCOME_OK), start + 2);
    expect(first, "help", LMSG_OUTCOME_OK);
    expect(first, "turn", LMSG_OUTCOME_OK);
    assert_true(lmsg_queue_is_idle(first));
}

static void a_deadline_is_kept_with_or_without_the_game(void **) {
    const lmsg_request overdue = {.has_deadline = true, .deadline_ns = 1};
    submit_as(first, "define late 1", overdue);
    step();
    expect(first, "define late 1", LMSG_OUTCOME_LATE);
    submit_as(first, "define late 1", overdue);
    lmsg_frame();
    expect(first, "define late 1", LMSG_OUTCOME_LATE);
    assert_refused("get late", "no variable");

    const uint64_t hour_ns = UINT64_C(3600000000000);
    submit_as(
        first, "echo",
        (lmsg_request){.has_deadline = true, .deadline_ns = lmsg_clock_steady_ns() + hour_ns});
    assert_in_range(lmsg_requests_step(), 3000000, 3600001);
    lmsg_frame();
    expect(first, "echo", LMSG_OUTCOME_OK);
}

/* Takes longer than a budget of a microsecond. */
static void note(lmsg_call *call, void *user) {
    const uint64_t start = lmsg_clock_steady_ns();
    while (lmsg_clock_steady_ns() < start + 2000) {
    }
    lmsg_buffer_append_text(user, lmsg_arg_text(call, "word"));
}

static void the_budget_is_shared_fairly_but_spares_what_is_due(void **) {
    lmsg_buffer notes = {};
    lmsg_add_command("note", "word", "", note, nullptr, &notes);
    lmsg_control_start(1);
    for (int i = 0; i < 3; i++) {
        submit(first, "note a; note a");
        submit(second, "note b; note b");
    }
    for (size_t frame = 1; frame <= 6; frame++) {
        lmsg_frame();
        assert_int_equal(notes.length, 2 * frame);
    }
    assert_holds(lmsg_buffer_text(&notes), "aabbaabbaa");

    lmsg_buffer_clear(&notes);
    for (int i = 0; i < 5; i++) {
        submit_as(first, "note c",
                  (lmsg_request){.has_frame = true, .at_frame = lmsg_current_frame() + 1});
    }
    lmsg_frame();
    assert_int_equal(notes.length, 0);
    lmsg_frame();
    assert_string_equal(lmsg_buffer_text(&notes), "ccccc");
    lmsg_remove_command("note");
    lmsg_buffer_free(&notes);
}

static void print_mebibytes(lmsg_call *call, void *user) {
    ++*(int *)user;
    for (int64_t i = lmsg_arg_int(call, "count"); i > 0; i--) {
        lmsg_print(call, "%1048575s", "");
    }
}

static void a_client_that_takes_no_replies_is_held_back(void **) {
    static int runs;
    lmsg_add_command("big", "count:int", "", print_mebibytes, nullptr, &runs);
    for (int i = 0; i < 3; i++) {
        submit(first, "big 3");
    }
    lmsg_frame();
    lmsg_frame();
    assert_int_equal(runs, 2);
    expect(first, "big 3", LMSG_OUTCOME_OK);
    submit(second, "big 70");
    lmsg_frame();
    assert_int_equal(runs, 4);
    expect(second, "big 70", LMSG_OUTCOME_FAILED);

    int submitted = 0;
    for (; !lmsg_queue_is_full(second); submitted++) {
        submit(second, "echo");
    }
    assert_in_range(submitted, 10000, 100000);
    lmsg_frame();
}

static void a_closed_clients_requests_still_run_within_a_limit(void **) {
    lmsg_queue *gone = lmsg_queue_open(3);
    submit(gone, "wait 1");
    submit(gone, "define orphan 1; wait 4000000000");
    submit_as(gone, "", (lmsg_request){.kind = LMSG_REQUEST_DESCRIBE});
    lmsg_queue_close(gone);
    lmsg_frame();
    lmsg_frame();
    assert_prints("get orphan", "1\n");
    assert_int_equal(lmsg_queues.count, 2);

    for (uint32_t client = 3; client < 5000; client++) {
        gone = lmsg_queue_open(client);
        submit(gone, "echo");
        lmsg_queue_close(gone);
    }
    assert_in_range(lmsg_queues.count, 3000, 4200);
    lmsg_frame();
}

static void keep_call(lmsg_call *call, void *user) {
    lmsg_defer(call);
    *(lmsg_call **)user = call;
}

static void count_wake(void *user) {
    ++*(int *)user;
}

static void progress_comes_before_the_reply(void **) {
    static lmsg_call *kept;
    int wakes = 0;
    lmsg_add_command("slow", "", "", keep_call, nullptr, &kept);
    lmsg_set_wake(count_wake, &wakes);
    submit(first, "slow");
    step();
    assert_int_equal(wakes, 1);
    lmsg_set_wake(nullptr, nullptr);
    lmsg_frame();
    lmsg_progress(kept, "%d%%", 50);
    lmsg_return_json(kept, "{\"a\":\n%d}", 1);
    lmsg_finish(kept);
    assert_null(lmsg_queue_take_reply(first));

    lmsg_buffer lines = {};
    lmsg_slice tag;
    assert_true(lmsg_queue_take_progress(first, &lines, &tag));
    assert_slice_equal(tag, "slow");
    assert_string_equal(lmsg_buffer_text(&lines), "50%\n");
    lmsg_reply *taken = lmsg_queue_take_reply(first);
    assert_null(memchr(taken->value.data, '\n', taken->value.length));
    assert_int_equal(taken->output.length, 0);
    lmsg_reply_free(taken);
    lmsg_buffer_free(&lines);

    submit(first, "slow");
    lmsg_frame();
    lmsg_return_json(kept, "{oops");
    lmsg_finish(kept);
    expect(first, "slow", LMSG_OUTCOME_FAILED);

    submit(first, "slow");
    submit(first, "echo");
    lmsg_frame();
    lmsg_control_stop();
    expect(first, "slow", LMSG_OUTCOME_FAILED);
    expect(first, "echo", LMSG_OUTCOME_FAILED);
    lmsg_progress(kept, "too late");
    lmsg_finish(kept);
    submit(first, "help");
    step();
    expect(first, "help", LMSG_OUTCOME_FAILED);
}

/* Leaves `queue` with a line that is half run, and with more progress than may wait. */
static void flood_with_progress(lmsg_queue *queue, const char *line) {
    static lmsg_call *kept;
    lmsg_add_command("chatty", "", "", keep_call, nullptr, &kept);
    submit(queue, line);
    step();
    lmsg_frame();
    lmsg_progress(kept, "%5000000s", "");
    lmsg_finish(kept);
    lmsg_remove_command("chatty");
}

static void untaken_progress_holds_nothing_back_once_its_client_is_gone(void **) {
    lmsg_queue *gone = lmsg_queue_open(3);
    flood_with_progress(gone, "chatty; define after.chatty 1");
    lmsg_queue_close(gone);
    lmsg_frame();
    assert_prints("get after.chatty", "1\n");
}

static void taking_progress_wakes_a_game_that_it_held_back(void **) {
    static int wakes;
    lmsg_buffer lines = {};
    lmsg_slice tag;
    flood_with_progress(first, "chatty; echo");
    lmsg_set_wake(count_wake, &wakes);
    assert_true(lmsg_queue_take_progress(first, &lines, &tag));
    step();
    lmsg_set_wake(nullptr, nullptr);
    assert_int_equal(wakes, 1);
    lmsg_frame();
    expect(first, "chatty; echo", LMSG_OUTCOME_OK);
    lmsg_buffer_free(&lines);
}

static void *fail_in_turn(void *block, [[maybe_unused]] size_t old_size, size_t new_size,
                          void *user) {
    if (new_size == 0) {
        free(block);
        return nullptr;
    }
    return --*(int *)user == 0 ? nullptr : realloc(block, new_size);
}

typedef struct Note {
    const char *text;
    int mood;
} Note;
LMSG_TYPE(Note, LMSG_LEVEL_INFO, "notes", "", LMSG_FIELD(text, ""), LMSG_FIELD_AS(mood, "a|b", ""));

static void ignore(const Note *, void *) {
}

static void greet(lmsg_call *call, void *) {
    lmsg_print(call, "%s", lmsg_call_line(call));
    lmsg_return_json(call, "[1]");
    lmsg_pass(call, "echo passed");
}

/* Returns whether all went well. What fails must say so, and what does not must be whole. */
static bool do_everything(void) {
    static int number = 3;
    static const lmsg_request requests[] = {
        {.text = {"alias g greet a b; g; set n 4; get n; reset n", 45}},
        {.text = {"help; help Note; vars; define d x; send Note hi b", 49}},
        {.kind = LMSG_REQUEST_ARGV, .text = {"echo\0a b\0", 9}},
        {.kind = LMSG_REQUEST_COMPLETE, .text = {"send Note ", 10}},
        {.kind = LMSG_REQUEST_COMPLETE, .text = {"set ", 4}},
        {.kind = LMSG_REQUEST_DESCRIBE},
    };
    lmsg_type_ declared = *Note_lmsg_type_();
    bool well = lmsg_declare_(&declared) == 0;
    well &= lmsg_add_command("greet", "[n:a|b]=a text...", "", greet, nullptr, nullptr) == 0;
    well &= LMSG_BIND("n", number, "0..9", "") == 0;
    well &= LMSG_LISTEN(Note, ignore, nullptr) == 0;
    well &= LMSG_PUBLISH(Note, (Note){"text", 0}) == 0;
    well &= !run_line("echo a b")->failed;
    for (size_t i = 0; i < LMSG_COUNT_OF(requests); i++) {
        if (!lmsg_queue_submit(first, &requests[i])) {
            well = false;
            continue;
        }
        lmsg_reply *taken;
        while (!(taken = lmsg_queue_take_reply(first))) {
            lmsg_frame();
            step();
        }
        well &= taken->outcome == LMSG_OUTCOME_OK;
        assert_int_equal(taken->error.length > 0, taken->outcome != LMSG_OUTCOME_OK);
        if (i == 0 && taken->outcome == LMSG_OUTCOME_OK) {
            assert_slice_equal(taken->output, "greet a b\npassed\n4\n");
        }
        lmsg_reply_free(taken);
    }
    LMSG_UNLISTEN(Note, ignore, nullptr);
    lmsg_unbind("n");
    lmsg_remove_command("greet");
    return well;
}

static void each_allocation_may_fail(void **) {
    static int countdown;
    int failures = 0;
    lmsg_set_allocator(fail_in_turn, &countdown);
    for (int turn = 1; countdown <= 0; turn++) {
        countdown = turn;
        const bool well = do_everything();
        failures += !well;
        assert_true(well || countdown <= 0);
    }
    countdown = 0;
    lmsg_set_allocator(nullptr, nullptr);
    assert_true(failures > 100);
}

static void a_tick_is_served_before_the_next_begins(void **) {
    lmsg_tick(1000000);
    submit_as(first, "echo past", (lmsg_request){.has_frame = true, .at_frame = 999999});
    submit_as(first, "echo due", (lmsg_request){.has_frame = true, .at_frame = 1000001});
    submit(second, "wait 2");
    lmsg_frame();
    lmsg_frame();
    lmsg_frame();
    assert_int_equal(expect(first, "echo past", LMSG_OUTCOME_LATE), 1000000);
    assert_null(lmsg_queue_take_reply(second));
    submit(first, "echo any time");
    for (uint64_t tick = 1000001; tick <= 1000004; tick++) {
        lmsg_tick(tick);
    }
    assert_int_equal(expect(first, "echo due", LMSG_OUTCOME_OK), 1000001);
    assert_int_equal(expect(second, "wait 2", LMSG_OUTCOME_OK), 1000002);
    assert_null(lmsg_queue_take_reply(first));

    submit(second, "wait 1");
    lmsg_frame();
    lmsg_tick(0);
    lmsg_frame();
    assert_int_equal(expect(second, "wait 1", LMSG_OUTCOME_OK), 0);
}

#define QUEUE_TEST(test) cmocka_unit_test_setup_teardown(test, open_queues, close_queues)

int main(void) {
    const struct CMUnitTest tests[] = {
        QUEUE_TEST(a_wait_holds_only_its_own_client),
        QUEUE_TEST(a_deadline_is_kept_with_or_without_the_game),
        QUEUE_TEST(the_budget_is_shared_fairly_but_spares_what_is_due),
        QUEUE_TEST(a_client_that_takes_no_replies_is_held_back),
        QUEUE_TEST(a_closed_clients_requests_still_run_within_a_limit),
        QUEUE_TEST(progress_comes_before_the_reply),
        QUEUE_TEST(untaken_progress_holds_nothing_back_once_its_client_is_gone),
        QUEUE_TEST(taking_progress_wakes_a_game_that_it_held_back),
        QUEUE_TEST(each_allocation_may_fail),
        QUEUE_TEST(a_tick_is_served_before_the_next_begins),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
