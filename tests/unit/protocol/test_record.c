/* Record lines: columns, times and fields. */
#include "unit.h"

#include "wire/record.h"

#include <stdlib.h>
#include <time.h>

#define TIME "2027-01-02T09:00:00.123456Z"

static void reads_the_nine_columns(void **) {
    lmsg_slice block = LMSG_SLICE(TIME "\t41\t7\tmain\t2\tai.path\tLog\tagent.c:88\tstuck\r\n"
                                       "{}\n" TIME "\t18446744073709551615\t0\t\t5\t\tT\t\t");
    lmsg_record record;
    assert_true(lmsg_record_take(&block, &record));
    assert_slice_equal(record.time, TIME);
    assert_int_equal(record.seq, 41);
    assert_int_equal(record.frame, 7);
    assert_slice_equal(record.thread, "main");
    assert_int_equal(record.level, 2);
    assert_slice_equal(record.channel, "ai.path");
    assert_slice_equal(record.type, "Log");
    assert_slice_equal(record.source, "agent.c:88");
    assert_slice_equal(record.body, "stuck");

    assert_false(lmsg_record_take(&block, &record));
    assert_slice_equal(record.line, "{}");

    assert_true(lmsg_record_take(&block, &record));
    assert_true(record.seq == UINT64_MAX);
    assert_slice_equal(record.body, "");
    assert_int_equal(block.length, 0);
}

static void refuses_what_is_no_record(void **) {
    static const char *const LINES[] = {
        "",
        TIME,
        TIME
        "\t1\t2\tmain\t2\tc\tLog\tsource\n\t\t\t the next line's tabs do not count, however near",
        TIME "\t\t2\tmain\t2\tc\tLog\ts\tno seq",
        TIME "\t1x\t2\tmain\t2\tc\tLog\ts\tjunk in seq",
        TIME "\t1\t-2\tmain\t2\tc\tLog\ts\tnegative frame",
        TIME "\t\xb1\t2\tmain\t2\tc\tLog\ts\ta digit with its high bit set",
        TIME "\t18446744073709551616\t2\tmain\t2\tc\tLog\ts\tseq too large",
        TIME "\t1\t2\tmain\t6\tc\tLog\ts\tno such level",
        TIME "\t1\t2\tmain\t22\tc\tLog\ts\tlong level",
        "2027-01-02\t1\t2\tmain\t2\tc\tLog\ts\tshort time",
    };
    for (size_t i = 0; i < LMSG_COUNT_OF(LINES); i++) {
        lmsg_record record;
        assert_false(lmsg_record_parse(lmsg_slice_of(LINES[i]), &record));
    }
}

static lmsg_slice random_name(uint64_t *seed) {
    static const char LETTERS[] = "abcdefghijklmnopqrstuvwxyz0123456789abcdefghijklmnopqrstuvwxyz"
                                  "abcdefghijklmnopqrstuvwxyz0123456789abcdefghijklmnopqrstuvwxyz";
    return (lmsg_slice){LETTERS + random_below(seed, 30),
                        random_below(seed, random_below(seed, 4) ? 8 : 80)};
}

/* Each cut lies in a block of its exact size, so that a sanitizer sees any read past it. */
static void written_records_read_back_cut_at_every_byte(void **) {
    uint64_t seed = 1;
    lmsg_buffer line = {};
    for (int round = 0; round < 500; round++) {
        lmsg_record written = {.level = (uint8_t)random_below(&seed, 6)};
        written.seq = random_next(&seed);
        written.seq >>= random_below(&seed, 64);
        written.frame = written.seq >> random_below(&seed, 64);
        written.thread = random_name(&seed);
        written.channel = random_name(&seed);
        written.type = random_name(&seed);
        written.source = random_name(&seed);
        written.body = random_name(&seed);
        lmsg_buffer_clear(&line);
        lmsg_record_append(&line, &written, 0);
        const size_t body_offset = line.length - 1 - written.body.length;
        for (size_t cut = 1; cut <= line.length; cut++) {
            char *bytes = memcpy(malloc(cut), line.data, cut);
            lmsg_record read;
            assert_int_equal(lmsg_record_parse((lmsg_slice){bytes, cut}, &read),
                             cut >= body_offset);
            if (cut >= body_offset) {
                assert_true(read.seq == written.seq && read.frame == written.frame);
                assert_true(lmsg_slice_equals(read.thread, written.thread));
                assert_true(lmsg_slice_equals(read.source, written.source));
                assert_true(lmsg_slice_equals(read.body,
                                              lmsg_slice_first(written.body, cut - body_offset)));
            }
            free(bytes);
        }
    }
    lmsg_buffer_free(&line);
}

static void times_agree_with_the_c_library(void **) {
    uint64_t seed = 2;
    lmsg_buffer line = {};
    for (int round = 0; round < 20000; round++) {
        const int64_t unix_us = (int64_t)(random_next(&seed) % UINT64_C(32000000000000000));
        const time_t seconds = (time_t)(unix_us / 1000000);
        char expected[32];
        strftime(expected, sizeof expected, "%Y-%m-%dT%H:%M:%S", gmtime(&seconds));
        lmsg_buffer_clear(&line);
        lmsg_record_append(&line, &(lmsg_record){}, unix_us);
        assert_memory_equal(line.data, expected, strlen(expected));
        int64_t read;
        assert_true(lmsg_record_time((lmsg_slice){line.data, LMSG_TIME_LENGTH}, &read));
        assert_true(read == unix_us);
    }
    lmsg_buffer_free(&line);
    int64_t read;
    assert_false(lmsg_record_time(LMSG_SLICE("2027-13-02T09:00:00.123456Z"), &read));
    assert_false(lmsg_record_time(LMSG_SLICE("2027-01-02 09:00:00.123456Z"), &read));
}

static void walks_the_fields(void **) {
    lmsg_slice body = LMSG_SLICE("id=7 why=\"a=b \\\"c\\\\\" at=1,2 empty=\"\" open=\"cut");
    static const char *const EXPECTED[][2] = {
        {"id", "7"}, {"why", "a=b \\\"c\\\\"}, {"at", "1,2"}, {"empty", ""}};
    lmsg_record_field field;
    for (size_t i = 0; i < LMSG_COUNT_OF(EXPECTED); i++) {
        assert_true(lmsg_record_take_field(&body, &field));
        assert_slice_equal(field.name, EXPECTED[i][0]);
        assert_slice_equal(field.value, EXPECTED[i][1]);
        assert_int_equal(field.quoted, i % 2);
    }
    assert_false(lmsg_record_take_field(&body, &field));
    assert_slice_equal(body, "open=\"cut");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_the_nine_columns),
        cmocka_unit_test(refuses_what_is_no_record),
        cmocka_unit_test(written_records_read_back_cut_at_every_byte),
        cmocka_unit_test(times_agree_with_the_c_library),
        cmocka_unit_test(walks_the_fields),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
