/* Commands as a game adds and runs them: arguments, aliases, waiting, the fallback and config
 * files. */
#include "must_open.h"
#include "replies.h"

static void spawn(lmsg_call *call, void *) {
    lmsg_print(call, "%s x=%g%s count=%lld %s/%d", lmsg_arg_text(call, "prefab"),
               lmsg_arg_double(call, "x"), lmsg_arg_given(call, "x") ? "" : "?",
               (long long)lmsg_arg_int(call, "count"), lmsg_arg_text(call, "mood"),
               (int)lmsg_arg_int(call, "mood"));
}

static void arguments_come_in_order_or_by_name(void **) {
    assert_int_equal(lmsg_add_command("spawn",
                                      "prefab [x:float] [count:int:1..9]=1 [mood:calm|wild=5]=calm",
                                      "Make one", spawn, nullptr, nullptr),
                     0);
    assert_prints("spawn crate", "crate x=0? count=1 calm/0\n");
    assert_prints("SPAWN crate -1.5 9 WILD", "crate x=-1.5 count=9 wild/5\n");
    assert_prints("spawn count=2 crate X=3", "crate x=3 count=2 calm/0\n");
    assert_prints("spawn \"count=2\"", "count=2 x=0? count=1 calm/0\n");
    assert_refused("spawn", "prefab is missing; usage: spawn PREFAB [X] [COUNT] [MOOD]");
    assert_refused("spawn a b", "x: \"b\"");
    assert_refused("spawn a 1 10", "count: \"10\" is out of range; use int32 1..9");
    assert_refused("spawn a mood=?3", "use calm|wild");
    assert_refused("spawn a 1 x=2", "x is given twice");
    assert_refused("spawn a 1 1 calm more", "\"more\" is one word too many");
    assert_refused("spwan", "unknown command \"spwan\"; did you mean \"spawn\"?");
    assert_prints("help spawn", "spawn PREFAB [X] [COUNT] [MOOD]\n"
                                "Make one\n"
                                "  prefab  string\n"
                                "  x       float\n"
                                "  count   int32 1..9, default 1\n"
                                "  mood    calm|wild, default calm\n");
    assert_refused("help spwn", "did you mean \"spawn\"?");
    assert_int_equal(lmsg_add_command("Spawn", "", "", spawn, nullptr, nullptr), LMSG_ERROR_EXISTS);
    assert_int_equal(lmsg_remove_command("spawn"), 0);
    assert_int_equal(lmsg_remove_command("spawn"), LMSG_ERROR_NOT_FOUND);
    assert_refused("spawn crate", "unknown command");
}

static void show(lmsg_call *call, void *) {
    lmsg_print(call, "%llu %g %d <%s> <%s> <%s>", (unsigned long long)lmsg_arg_uint(call, "id"),
               lmsg_arg_element(call, "at", 1), lmsg_arg_bool(call, "on"),
               lmsg_arg_text(call, "text"), lmsg_call_line(call), lmsg_call_word(call, 1));
}

static void every_kind_of_argument_reaches_the_handler(void **) {
    lmsg_add_command("show", "id:uint64 at:float[2] on:bool [text...]", "", show, nullptr, nullptr);
    assert_prints(" show 18446744073709551615 1,2.5 on a  \"b;c\" id=1 # no",
                  "18446744073709551615 2.5 1 <a b;c id=1> "
                  "<show 18446744073709551615 1,2.5 on a  \"b;c\" id=1> <18446744073709551615>\n");
    lmsg_add_command("slip", "id:int", "", show, nullptr, nullptr);
    assert_refused("slip 1", "not among the command's arguments");
}

static void a_bad_signature_is_refused(void **) {
    const char *const bad[] = {"a:flaot", "a:1..2",      "a:int:2..1",    "[a",
                               "a a",     "a... b",      "a:int...",      "[a:int]=x",
                               "a; b",    "a:float[17]", "a:x|x",         "a:float:x|y",
                               "a:x=z|y", "[a:int]1",    "a:uint8:0..300"};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        if (lmsg_add_command("bad", bad[i], "", show, nullptr, nullptr) != LMSG_ERROR_INVALID) {
            fail_msg("\"%s\" was taken", bad[i]);
        }
    }
    assert_int_equal(lmsg_add_command("two words", "", "", show, nullptr, nullptr),
                     LMSG_ERROR_INVALID);
    assert_int_equal(lmsg_add_command(nullptr, "", "", show, nullptr, nullptr), LMSG_ERROR_INVALID);
    assert_int_equal(lmsg_add_command("bad", "", "", nullptr, nullptr, nullptr),
                     LMSG_ERROR_INVALID);
}

static void a_line_stops_at_a_failure_and_a_fault_runs_nothing(void **) {
    assert_prints("echo a; ; echo b=c \"d\\ne\";", "a\nb=c d\ne\n");
    assert_prints("# nothing", "");
    assert_string_equal(run_line("echo a; nope; echo b")->output, "a\n");
    const reply *faulty = run_line("echo a; echo \"b");
    assert_string_equal(faulty->output, "");
    assert_string_equal(faulty->error, "unclosed quote at column 14");
}

static void aliases_expand_within_limits(void **) {
    assert_prints("alias hi \"echo a; echo b\"; hi \"c;d\"; echo e", "a\nb c;d\ne\n");
    assert_prints("alias say echo \"x; y\"; say", "x; y\n");
    assert_prints("alias hi", "alias hi \"echo a; echo b\"\n");
    assert_prints("alias hi \"\"; alias", "alias say \"echo \\\"x; y\\\"\"\n");
    assert_refused("alias hi", "no alias \"hi\"");
    assert_refused("alias echo x", "is a command");
    assert_refused("alias open \"echo \\\"\"", "unclosed quote");
    assert_refused("alias loop loop; loop", "more than 64 deep");

    char line[64];
    assert_prints("alias d0 echo deep; alias w0 \"wait 0\"", "");
    for (int i = 1; i <= 64; i++) {
        snprintf(line, sizeof line, "alias d%d d%d; alias w%d \"w%d; w%d\"", i, i - 1, i, i - 1,
                 i - 1);
        assert_prints(line, "");
    }
    assert_prints("d63", "deep\n");
    assert_refused("d64", "more than 64 deep");
    assert_refused("w50", "at most 100000 times");
}

static void levels_are_shown_and_set(void **) {
    LMSG_INFO("ai.path", "so that the channel exists");
    assert_prints("level ai WARN; level ai.path; level", "warn\ntrace\n");
    assert_holds(run_line("channels")->output, "ai.path  warn\n");
    assert_prints("level 1; level ai.path", "debug\n");
    assert_prints("level trace,ai=error; level ai.path", "error\n");
    LMSG_INFO("physics.joints", "so that the channel exists");
    const char *note =
        "the level is set, but there is no channel \"phsyics\" yet; did you mean \"physics\"?\n";
    assert_prints("level phsyics warn", note);
    assert_prints("level ai=error,phsyics=warn", note);
    assert_refused("level phsyics", "did you mean \"physics\"?");
    assert_refused("level ai loud", "\"loud\" is not a level");
    assert_refused("level wran", "neither a channel nor a level");
}

static void keep_call(lmsg_call *call, void *user) {
    lmsg_defer(call);
    *(lmsg_call **)user = call;
}

static void a_run_goes_on_in_later_frames(void **) {
    lmsg_call *kept = nullptr;
    reply taken = {};
    lmsg_add_command("load", "name", "", keep_call, nullptr, &kept);
    assert_int_equal(lmsg_run("echo a; wait 2; load map; echo z", take_reply, &taken),
                     LMSG_PENDING);
    lmsg_frame();
    lmsg_frame();
    assert_null(kept);
    assert_prints("echo meanwhile", "meanwhile\n");
    lmsg_frame();
    lmsg_remove_command("load");
    lmsg_progress(kept, "half of %s", lmsg_arg_text(kept, "name"));
    lmsg_frame();
    assert_int_equal(taken.count, 0);
    lmsg_finish(kept);
    lmsg_frame();
    assert_int_equal(taken.count, 1);
    assert_string_equal(taken.output, "a\nhalf of map\nz\n");

    assert_int_equal(lmsg_run("wait; define went.on 1", take_reply, &taken), LMSG_PENDING);
    lmsg_run_forget(take_reply, &taken);
    lmsg_frame();
    lmsg_frame();
    assert_int_equal(taken.count, 1);
    assert_prints("get went.on", "1\n");
}

static void once(lmsg_call *call, void *) {
    const uint64_t frame = lmsg_current_frame();
    LMSG_INFO("test", "a handler may log");
    lmsg_print(call, "%d", lmsg_remove_command("once"));
    lmsg_frame();
    lmsg_run("define nested 7", nullptr, nullptr);
    lmsg_print(call, "%s %d\n", lmsg_arg_text(call, "word"), (int)(lmsg_current_frame() - frame));
}

static void a_handler_may_remove_itself_and_run_lines(void **) {
    reply taken = {};
    lmsg_add_command("once", "word", "", once, nullptr, nullptr);
    lmsg_run("wait; once more; get nested; once again", take_reply, &taken);
    lmsg_frame();
    lmsg_frame();
    assert_string_equal(taken.output, "0\nmore 0\n7\n");
    assert_holds(taken.error, "unknown command \"once\"");
}

static void foreign(lmsg_call *call, void *) {
    const char *line = lmsg_call_line(call);
    if (strncmp(line, "own ", 4) == 0) {
        lmsg_pass(call, line + 4);
    } else {
        lmsg_print(call, "<%s>", line);
    }
}

static void the_fallback_gets_lines_as_typed(void **) {
    assert_int_equal(lmsg_set_fallback(foreign, false, nullptr), 0);
    assert_prints(" kick \"a\\b; echo # c", "< kick \"a\\b; echo # c>\n");
    assert_prints("echo a; map  \"x\"; echo b", "a\n<map  \"x\">\nb\n");
    assert_int_equal(lmsg_remove_command("toggle"), 0);
    assert_prints("toggle x", "<toggle x>\n");

    lmsg_set_fallback(foreign, true, nullptr);
    assert_prints("echo a; echo b", "<echo a; echo b>\n");
    assert_prints("own echo a; echo b", "a\nb\n");
    assert_refused("own map", "unknown command");
    lmsg_set_fallback(nullptr, false, nullptr);
    assert_refused("map", "unknown command");
}

static int run_file(lmsg_slice content, reply *taken) {
    const char *path = "test_commands.cfg";
    FILE *file = must_open(path, "wb");
    fwrite(content.data, 1, content.length, file);
    fclose(file);
    const int status = lmsg_run_file(path, take_reply, taken);
    remove(path);
    return status;
}

static void config_files_run_as_editors_save_them(void **) {
    reply taken = {};
    assert_int_equal(run_file(LMSG_SLICE("\xEF\xBB\xBF"
                                         "echo a\r\n\r\n\t# b\r\n  echo c\recho d"),
                              &taken),
                     0);
    assert_string_equal(taken.output, "a\nc\nd\n");
    assert_int_equal(run_file(LMSG_SLICE(""), &taken), 0);

    assert_int_equal(run_file(LMSG_SLICE("\r\nget no\r\necho \"\necho on\n"), &taken),
                     LMSG_ERROR_FAILED);
    assert_string_equal(taken.output, "on\n");
    assert_holds(taken.error, "test_commands.cfg:2: no variable \"no\"");
    assert_holds(taken.error, "\ntest_commands.cfg:3: unclosed quote");

    assert_int_equal(run_file(LMSG_SLICE("\xFF\xFE"
                                         "e\0c\0"),
                              &taken),
                     LMSG_ERROR_INVALID);
    assert_holds(taken.error, "UTF-16");
    assert_int_equal(run_file(LMSG_SLICE("e\0c\0"), &taken), LMSG_ERROR_INVALID);
    assert_holds(taken.error, "UTF-16");
    assert_int_equal(lmsg_run_file("absent.cfg", take_reply, &taken), LMSG_ERROR_NOT_FOUND);
    assert_holds(taken.error, "cannot read absent.cfg");
    assert_int_equal(taken.count, 6);
}

static void run_twice(lmsg_call *call, void *user) {
    ++*(int *)user;
    for (int i = 0; i < 2; i++) {
        lmsg_run(lmsg_call_line(call), take_reply, &(reply){});
    }
}

static void a_command_that_runs_itself_is_stopped(void **) {
    static int calls;
    lmsg_add_command("again", "", "", run_twice, nullptr, &calls);
    assert_refused("again; echo after", "nest more than 64 deep");
    assert_int_equal(calls, 64);
    assert_prints("echo fine", "fine\n");
    lmsg_remove_command("again");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_command_that_runs_itself_is_stopped),
        cmocka_unit_test(arguments_come_in_order_or_by_name),
        cmocka_unit_test(every_kind_of_argument_reaches_the_handler),
        cmocka_unit_test(a_bad_signature_is_refused),
        cmocka_unit_test(a_line_stops_at_a_failure_and_a_fault_runs_nothing),
        cmocka_unit_test(aliases_expand_within_limits),
        cmocka_unit_test(levels_are_shown_and_set),
        cmocka_unit_test(a_run_goes_on_in_later_frames),
        cmocka_unit_test(a_handler_may_remove_itself_and_run_lines),
        cmocka_unit_test(the_fallback_gets_lines_as_typed),
        cmocka_unit_test(config_files_run_as_editors_save_them),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
