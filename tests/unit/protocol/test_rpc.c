/* What one end writes, the other reads. */
#include "unit.h"

#include "wire/rpc.h"

static lmsg_buffer line;
static lmsg_buffer texts;

static int free_buffers(void **) {
    lmsg_buffer_free(&line);
    lmsg_buffer_free(&texts);
    return 0;
}

/* Valid until the next line is written. */
static lmsg_rpc_message take_line(lmsg_rpc_kind kind) {
    const lmsg_rpc_message message = lmsg_rpc_read_line(lmsg_buffer_slice(&line));
    assert_int_equal(message.kind, kind);
    lmsg_buffer_clear(&line);
    return message;
}

static void a_request_reads_back(void **) {
    lmsg_rpc_begin_request(&line, UINT64_MAX, "exec");
    lmsg_json_put_string(&line, "line", LMSG_SLICE("echo"));
    lmsg_rpc_end(&line);
    const lmsg_rpc_message message = take_line(LMSG_RPC_REQUEST);
    assert_slice_equal(message.id.text, "18446744073709551615");
    assert_true(lmsg_json_is(message.method, "exec"));
    assert_slice_equal(message.params.text, "{\"line\":\"echo\"}");
}

static void an_outcome_reads_back_with_a_zero_byte_and_the_deepest_value(void **) {
    char deep[129] = "";
    memset(deep, '[', 64);
    memset(deep + 64, ']', 64);
    for (int32_t code = 0; code <= LMSG_RPC_FAILED; code++) {
        lmsg_rpc_outcome outcome = {
            code, LMSG_SLICE("why"), LMSG_SLICE("a\0b\n"), {lmsg_slice_of(deep)}, 7, 8, 9};
        lmsg_rpc_write_outcome(&line, (lmsg_json){LMSG_SLICE("\"x\"")}, &outcome);
        const lmsg_rpc_message message = take_line(code ? LMSG_RPC_ERROR : LMSG_RPC_RESULT);
        assert_true(lmsg_rpc_read_outcome(&message, &outcome, &texts));
        assert_true(outcome.code == code && outcome.frame == 7 && outcome.seq == 8 &&
                    outcome.end_seq == 9);
        assert_slice_equal(outcome.reason, code ? "why" : "");
        assert_slice_equal(outcome.output, "a\xef\xbf\xbd\x62\n");
        assert_slice_equal(outcome.value.text, deep);
    }
}

static void notifications_read_back(void **) {
    lmsg_rpc_hello hello = {.protocol = 1,
                            .name = LMSG_SLICE("game"),
                            .pid = 42,
                            .run = LMSG_SLICE("ab12"),
                            .next_seq = 9,
                            .recorder = LMSG_SLICE("C:\\a \"b\"")};
    lmsg_rpc_write_hello(&line, &hello);
    assert_true(lmsg_rpc_read_hello(take_line(LMSG_RPC_NOTIFICATION).params, &hello, &texts));
    assert_true(hello.pid == 42 && hello.next_seq == 9 && hello.address.length == 0);
    assert_slice_equal(hello.run, "ab12");
    assert_string_equal(hello.recorder.data, "C:\\a \"b\"");

    lmsg_rpc_gap gap = {UINT64_MAX - 5, 3, true};
    lmsg_rpc_write_gap(&line, gap);
    assert_true(lmsg_rpc_read_gap(take_line(LMSG_RPC_NOTIFICATION).params, &gap));
    assert_true(gap.from == UINT64_MAX - 5 && gap.count == 3 && gap.aged_out);

    lmsg_json id;
    lmsg_buffer_clear(&texts);
    lmsg_rpc_write_output(&line, (lmsg_json){LMSG_SLICE("5")}, LMSG_SLICE("half\n"));
    assert_true(lmsg_rpc_read_output(take_line(LMSG_RPC_NOTIFICATION).params, &id, &texts));
    assert_slice_equal(id.text, "5");
    assert_string_equal(lmsg_buffer_text(&texts), "half\n");

    uint64_t end_seq = 0;
    lmsg_rpc_write_bye(&line, 77);
    const lmsg_json params = take_line(LMSG_RPC_NOTIFICATION).params;
    assert_true(lmsg_rpc_read_bye(params, &end_seq) && end_seq == 77);
    assert_false(lmsg_rpc_read_gap(params, &gap) || lmsg_rpc_read_hello(params, &hello, &texts));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_request_reads_back),
        cmocka_unit_test(an_outcome_reads_back_with_a_zero_byte_and_the_deepest_value),
        cmocka_unit_test(notifications_read_back),
    };
    return cmocka_run_group_tests(tests, nullptr, free_buffers);
}
