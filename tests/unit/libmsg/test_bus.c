/* Types and the bus: publishing, sending, listening and keeping. */
#include "replies.h"

#include "control/records.h"
#include "control/types.h"
#include "platform/platform.h"

#include <stdatomic.h>
#include <stdlib.h>

#pragma pack(push, 1)
typedef struct Hit {
    uint8_t kind;
    uint32_t target;
    float amount;
    const char *cause;
} Hit;
#pragma pack(pop)
LMSG_TYPE(Hit, LMSG_LEVEL_DEBUG, "combat", "Something is hit", LMSG_FIELD(target, "who"),
          LMSG_FIELD_AS(amount, "0..100", "how hard"), LMSG_FIELD(cause, ""),
          LMSG_FIELD_AS(kind, "blunt|sharp", ""));

typedef struct Step {
    uint32_t thread;
    uint32_t number;
} Step;
LMSG_INPUT_TYPE(Step, LMSG_LEVEL_TRACE, "input", "", LMSG_FIELD(thread, ""),
                LMSG_FIELD(number, ""));

typedef struct Log {
    int line;
} Log;
LMSG_TYPE(Log, LMSG_LEVEL_INFO, "mine", "", LMSG_FIELD(line, ""));

static char heard[1024];

static void hear(const Hit *hit, void *user) {
    const size_t length = strlen(heard);
    snprintf(heard + length, sizeof heard - length, "%s%u/%g/%s/%d%s ", user ? (char *)user : "",
             (unsigned)hit->target, hit->amount, hit->cause, hit->kind,
             lmsg_was_sent(hit) ? "!" : "");
}

static void expect_heard(const char *expected) {
    heard[0] = '\0';
    lmsg_frame();
    assert_string_equal(heard, expected);
}

static void every_line_that_publishes_has_its_own_site(void **) {
    static const char *const FILES[] = {"one.c", "two.c", "three.h"};
    int error = 0;
    lmsg_type *type = lmsg_type_of(Step_lmsg_type_(), &error);
    const void *sources = nullptr;
    uint64_t seed = 1;
    for (int i = 0; i < 5000; i++) {
        const char *file = FILES[random_below(&seed, 3)];
        const uint32_t line = random_below(&seed, 40) << 4 * random_below(&seed, 7);
        const lmsg_site *site = lmsg_type_site(type, &sources, file, line);
        assert_non_null(site);
        assert_ptr_equal(site,
                         lmsg_record_site("Step", type->level, "input", &type->schema, file, line));
    }
}

static void a_type_is_known_before_its_first_use(void **) {
    assert_prints("help hit", "Hit is a message type, at level debug on the channel combat\n"
                              "Something is hit\n"
                              "  target  uint32        who\n"
                              "  amount  float 0..100  how hard\n"
                              "  cause   string\n"
                              "  kind    blunt|sharp\n");
    assert_holds(run_line("types st")->output, "Step thread number  trace  input  (input)");
    assert_holds(run_line("channels")->output, "combat");
    assert_int_equal(LMSG_PUBLISH(Log, (Log){1}), LMSG_ERROR_INVALID);
}

static void listeners_hear_copies_in_order_whatever_the_level(void **) {
    char cause[] = "fall";
    assert_prints("level combat fatal", "");
    assert_int_equal(LMSG_LISTEN(Hit, hear, "a"), 0);
    assert_int_equal(LMSG_LISTEN(Hit, hear, nullptr), 0);
    assert_int_equal(LMSG_LISTEN(Hit, hear, nullptr), LMSG_ERROR_EXISTS);
    assert_int_equal(LMSG_PUBLISH(Hit, (Hit){1, 7, 2.5F, cause}), 0);
    cause[0] = 'w';
    LMSG_PUBLISH(Hit, (Hit){.target = 8});
    assert_string_equal(heard, "");
    expect_heard("a7/2.5/fall/1 7/2.5/fall/1 a8/0//0 8/0//0 ");
    expect_heard("");
    assert_int_equal(lmsg_remove_type("Hit"), 0);
    assert_refused("send Hit", "no type \"Hit\"");
    assert_int_equal(LMSG_UNLISTEN(Hit, hear, nullptr), LMSG_ERROR_NOT_FOUND);
}

static void send_reaches_the_same_listeners(void **) {
    LMSG_LISTEN(Hit, hear, nullptr);
    assert_prints("send Hit target=7 amount=12.5; send hit 7 12.5 \"a=b\" SHARP", "");
    assert_prints("send Hit cause=\"x; y\" 3; send Hit kind=?9", "");
    expect_heard("7/12.5//0! 7/12.5/a=b/1! 3/0/x; y/0! 0/0//9! ");
    assert_refused("send Hit amont=1", "no field \"amont\"; did you mean \"amount\"?");
    assert_refused("send Hit zzz=1", "no field \"zzz\"; use target, amount, cause, kind");
    assert_refused("send Hit 1 much", "amount: \"much\"");
    assert_refused("send Hit 1 101", "amount: \"101\" is out of range");
    assert_refused("send Hit -1", "target: \"-1\" is out of range");
    assert_refused("send Hit 1 target=2", "target is given twice");
    assert_refused("send Hit 1 2 c blunt 5", "one word too many");
    assert_refused("send Hti", "did you mean \"Hit\"?");
    expect_heard("");
    LMSG_UNLISTEN(Hit, hear, nullptr);
}

static void hand_over(const Hit *hit, void *) {
    LMSG_UNLISTEN(Hit, hand_over, nullptr);
    LMSG_LISTEN(Hit, hear, nullptr);
    LMSG_PUBLISH(Hit, (Hit){.target = hit->target + 1});
}

static void answer_for_ever(const Step *step, void *user) {
    ++*(int *)user;
    LMSG_PUBLISH(Step, *step);
}

static void listeners_may_publish_and_change_the_list(void **) {
    LMSG_LISTEN(Hit, hand_over, nullptr);
    LMSG_PUBLISH(Hit, (Hit){.target = 1});
    expect_heard("2/0//0 ");
    LMSG_UNLISTEN(Hit, hear, nullptr);

    int count = 0;
    LMSG_LISTEN(Step, answer_for_ever, &count);
    LMSG_PUBLISH(Step, (Step){});
    lmsg_frame();
    const int in_one_frame = count;
    lmsg_frame();
    assert_int_equal(count, 2 * in_one_frame);
    assert_in_range(in_one_frame, 2, 100);
    LMSG_UNLISTEN(Step, answer_for_ever, &count);
    lmsg_frame();
}

static void keep(const Hit *hit, void *user) {
    const lmsg_handle brief = lmsg_keep(hit);
    assert_int_equal(lmsg_release(brief), 0);
    assert_int_equal(lmsg_release(brief), LMSG_ERROR_NOT_FOUND);
    *(lmsg_handle *)user = lmsg_keep(hit);
}

static void a_handle_keeps_a_message_until_its_last_release(void **) {
    lmsg_handle handle = {};
    assert_null(lmsg_kept(handle));
    assert_int_equal(lmsg_keep(&handle).id, 0);
    LMSG_LISTEN(Hit, keep, &handle);
    LMSG_PUBLISH(Hit, (Hit){.cause = "first"});
    lmsg_frame();
    const lmsg_handle first = handle;
    LMSG_PUBLISH(Hit, (Hit){.cause = "second"});
    lmsg_frame();
    assert_int_equal(lmsg_release(handle), 0);
    assert_int_equal(lmsg_retain(first), 0);
    assert_int_equal(lmsg_release(first), 0);
    assert_string_equal(((const Hit *)lmsg_kept(first))->cause, "first");
    assert_int_equal(lmsg_release(first), 0);

    LMSG_PUBLISH(Hit, (Hit){.cause = "in the first one's slot"});
    lmsg_frame();
    assert_int_equal((uint32_t)handle.id, (uint32_t)first.id);
    assert_null(lmsg_kept(first));
    assert_int_equal(lmsg_retain(first), LMSG_ERROR_NOT_FOUND);
    assert_int_equal(lmsg_release(first), LMSG_ERROR_NOT_FOUND);
    assert_int_equal(lmsg_release(handle), 0);
    LMSG_UNLISTEN(Hit, keep, &handle);
}

typedef struct Chunk {
    char tag[4];
} Chunk;
LMSG_TYPE(Chunk, LMSG_LEVEL_INFO, "files", "", LMSG_FIELD(tag, ""));

static void hear_chunk(const Chunk *chunk, void *) {
    snprintf(heard, sizeof heard, "%s", (const char *)chunk);
}

static void send_may_fill_a_char_array_as_the_game_may(void **) {
    LMSG_LISTEN(Chunk, hear_chunk, nullptr);
    assert_prints("send Chunk tag=\"RIFF\"", "");
    expect_heard("RIFF");
    assert_refused("send Chunk RIFFS", "tag: \"RIFFS\" is too long: 5 bytes, where 4 fit");
    assert_holds(run_line("help Chunk")->output, "up to 4 bytes");
    LMSG_UNLISTEN(Chunk, hear_chunk, nullptr);
}

static void *count_bytes(void *block, size_t old_size, size_t new_size, void *user) {
    *(size_t *)user += new_size - old_size;
    if (new_size == 0) {
        free(block);
        return nullptr;
    }
    return realloc(block, new_size);
}

static void keep_chunk(const Chunk *chunk, void *user) {
    lmsg_handle **next = user;
    *(*next)++ = lmsg_keep(chunk);
}

static void small_kept_messages_do_not_pin_the_room_of_large_ones(void **) {
    static char large[4 << 20];
    static size_t held;
    lmsg_handle handles[50];
    lmsg_handle *next = handles;
    memset(large, 'x', sizeof large - 1);
    assert_prints("level combat fatal", "");
    LMSG_LISTEN(Hit, hear, nullptr);
    LMSG_LISTEN(Chunk, keep_chunk, &next);
    lmsg_set_allocator(count_bytes, &held);
    for (size_t i = 0; i < LMSG_COUNT_OF(handles); i++) {
        assert_int_equal(LMSG_PUBLISH(Hit, (Hit){.cause = large}), 0);
        lmsg_frame();
        assert_int_equal(LMSG_PUBLISH(Chunk, (Chunk){"a"}), 0);
        lmsg_frame();
    }
    lmsg_set_allocator(nullptr, nullptr);
    LMSG_UNLISTEN(Chunk, keep_chunk, &next);
    LMSG_UNLISTEN(Hit, hear, nullptr);
    assert_in_range(held, 0, 70 << 20);
    while (next > handles) {
        assert_int_equal(lmsg_release(*--next), 0);
    }
}

enum {
    THREADS = 3,
    STEPS = 20000
};

static void check_order(const Step *step, void *user) {
    uint32_t *next = user;
    assert_int_equal(step->number, next[step->thread]++);
}

static void *count_allocations(void *block, [[maybe_unused]] size_t old_size, size_t new_size,
                               void *user) {
    if (new_size == 0) {
        free(block);
        return nullptr;
    }
    ++*(int *)user;
    return realloc(block, new_size);
}

static void the_pool_has_a_cap_and_then_allocates_nothing(void **) {
    static int allocations;
    uint32_t next[1] = {};
    LMSG_LISTEN(Step, check_order, next);
    assert_prints("level input fatal", "");
    for (int round = 0; round < 2; round++) {
        uint32_t number = next[0] = 0;
        int status;
        while ((status = LMSG_PUBLISH(Step, (Step){0, number})) == 0) {
            number++;
        }
        assert_int_equal(status, LMSG_ERROR_FULL);
        assert_int_equal(number, 262144);
        if (round == 0) {
            assert_refused("send Step", "the pool of messages is full");
        }
        lmsg_frame();
        assert_int_equal(next[0], number);
        lmsg_set_allocator(round == 0 ? count_allocations : nullptr, &allocations);
    }
    assert_int_equal(allocations, 0);
    LMSG_UNLISTEN(Step, check_order, next);
}

static void publish_steps(void *user) {
    for (uint32_t number = 0; number < STEPS; number++) {
        LMSG_PUBLISH(Step, (Step){(uint32_t)(uintptr_t)user, number});
    }
}

static void each_threads_messages_keep_their_order(void **) {
    uint32_t next[THREADS] = {};
    lmsg_thread *threads[THREADS];
    LMSG_LISTEN(Step, check_order, next);
    for (uintptr_t i = 0; i < THREADS; i++) {
        threads[i] = lmsg_thread_start(publish_steps, (void *)i);
    }
    for (size_t i = 0; i < THREADS; i++) {
        while (next[i] < STEPS) {
            lmsg_frame();
        }
        lmsg_thread_join(threads[i]);
    }
    LMSG_UNLISTEN(Step, check_order, next);
}

/* Lives only from its registration until its removal has returned. */
typedef struct module {
    _Atomic int calls;
    int variable;
} module;

static void touch(module *loaded) {
    loaded->calls++;
    lmsg_thread_yield();
    loaded->calls++;
}

static void touch_on_message(const Step *, void *user) {
    touch(user);
}

static void touch_on_command(lmsg_call *, void *user) {
    touch(user);
}

static _Atomic int unfinished_calls = -1;

static void load_and_unload(void *) {
    int unfinished = 0;
    for (int round = 0; round < 50; round++) {
        module *loaded = calloc(1, sizeof *loaded);
        LMSG_BIND("module.variable", loaded->variable, "", "");
        LMSG_LISTEN(Step, touch_on_message, loaded);
        lmsg_add_command("module.command", "", "", touch_on_command, nullptr, loaded);
        while (loaded->calls <= round % 4) {
            lmsg_thread_yield();
        }
        LMSG_UNLISTEN(Step, touch_on_message, loaded);
        lmsg_remove_command("module.command");
        lmsg_unbind("module.variable");
        unfinished += loaded->calls % 2;
        free(loaded);
    }
    unfinished_calls = unfinished;
}

static void removal_on_another_thread_waits_for_the_callback(void **) {
    lmsg_thread *thread = lmsg_thread_start(load_and_unload, nullptr);
    while (unfinished_calls < 0) {
        run_line("set module.variable 1; module.command");
        LMSG_PUBLISH(Step, (Step){});
        lmsg_frame();
    }
    lmsg_thread_join(thread);
    assert_int_equal(unfinished_calls, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_type_is_known_before_its_first_use),
        cmocka_unit_test(every_line_that_publishes_has_its_own_site),
        cmocka_unit_test(listeners_hear_copies_in_order_whatever_the_level),
        cmocka_unit_test(send_reaches_the_same_listeners),
        cmocka_unit_test(listeners_may_publish_and_change_the_list),
        cmocka_unit_test(a_handle_keeps_a_message_until_its_last_release),
        cmocka_unit_test(the_pool_has_a_cap_and_then_allocates_nothing),
        cmocka_unit_test(send_may_fill_a_char_array_as_the_game_may),
        cmocka_unit_test(small_kept_messages_do_not_pin_the_room_of_large_ones),
        cmocka_unit_test(each_threads_messages_keep_their_order),
        cmocka_unit_test(removal_on_another_thread_waits_for_the_callback),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
