/* A log file that is cut at any byte reads up to the cut. */
#include "must_open.h"
#include "unit.h"

#include "files/reader.h"
#include "system/system.h"
#include "wire/record.h"

#include <stdio.h>

#define HEAD "2027-01-02T09:00:00.123456Z\t1\t7\tmain\t2\tai\tLog\ta.c:1\t"
#define HELLO                                                                                  \
    "{\"jsonrpc\":\"2.0\",\"method\":\"hello\",\"params\":{\"protocol\":1,\"name\":\"arena\"," \
    "\"pid\":7,\"run\":\"r\",\"clock\":1}}\n"

/* Appends each record's body and a bar. */
static void append_bodies(lmsg_slice lines, lmsg_buffer *out) {
    for (lmsg_record record; lines.length > 0;) {
        if (lmsg_record_take(&lines, &record)) {
            lmsg_buffer_printf(out, "%.*s|", LMSG_SLICE_ARGUMENTS(record.body));
        }
    }
}

static void expect_read_up_to_its_end(const char *path, lmsg_slice content) {
    FILE *file = must_open(path, "wb");
    assert_int_equal(fwrite(content.data, 1, content.length, file), content.length);
    fclose(file);

    lmsg_buffer expected = {};
    lmsg_buffer found = {};
    append_bodies(content, &expected);
    file_reader *reader = file_reader_open(path, &found);
    lmsg_slice block;
    file_step step;
    while ((step = file_reader_next(reader, &block)) == FILE_STEP_BLOCK) {
        assert_int_equal(block.data[block.length - 1], '\n');
        append_bodies(block, &found);
    }
    assert_int_equal(step, FILE_STEP_END);
    assert_string_equal(lmsg_buffer_text(&found), lmsg_buffer_text(&expected));
    const bool is_cut =
        content.data[content.length - 1] != '\n' && content.length != sizeof HELLO - 2;
    assert_true(!is_cut || strstr(file_reader_message(reader), "cut short"));
    assert_int_equal(file_reader_kind(reader), FILE_KIND_LOG);
    assert_int_equal(file_reader_percent(reader), 100);
    file_reader_close(reader);
    lmsg_buffer_free(&expected);
    lmsg_buffer_free(&found);
    assert_int_equal(remove(path), 0);
}

static void a_log_cut_at_any_byte(void **) {
    char path[64];
    snprintf(path, sizeof path, "cut-%u.log", (unsigned)lmsg_process_id());
    const lmsg_slice log = LMSG_SLICE(HELLO HEAD "one\n" HEAD "two \\\\ \xc3\xa9\n");
    for (size_t cut = 1; cut <= log.length; cut++) {
        expect_read_up_to_its_end(path, lmsg_slice_first(log, cut));
    }
    const lmsg_slice records = lmsg_slice_after(log, sizeof HELLO - 1);
    for (size_t cut = sizeof "2027-01-02"; cut <= records.length; cut++) {
        expect_read_up_to_its_end(path, lmsg_slice_first(records, cut));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_log_cut_at_any_byte)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
