/* Cutting a stream into lines. */
#include "unit.h"

#include "wire/lines.h"

/* Appends each line and a '|' to `seen`, with '!' for one that is too long. */
static void feed(lmsg_lines *lines, lmsg_slice bytes, lmsg_buffer *seen) {
    memcpy(lmsg_lines_room(lines, bytes.length), bytes.data, bytes.length);
    lmsg_lines_add(lines, bytes.length);
    lmsg_slice line;
    for (lmsg_lines_status status; (status = lmsg_lines_next(lines, &line)) != LMSG_LINES_NONE;) {
        lmsg_buffer_append_slice(seen, status == LMSG_LINES_LINE ? line : LMSG_SLICE("!"));
        lmsg_buffer_append_char(seen, '|');
    }
}

static void gives_the_same_lines_however_the_stream_is_cut(void **) {
    const lmsg_slice stream = LMSG_SLICE("a\n\r\n1234\r\n12345\nb\rc\n1234\r\r\n123456789\nd\nend");
    for (size_t first = 0; first <= stream.length; first++) {
        for (size_t size = 1; size <= stream.length; size++) {
            lmsg_lines lines = {.limit = 4};
            lmsg_buffer seen = {};
            feed(&lines, lmsg_slice_first(stream, first), &seen);
            for (size_t at = first; at < stream.length; at += size) {
                feed(&lines, lmsg_slice_first(lmsg_slice_after(stream, at), size), &seen);
            }
            assert_string_equal(lmsg_buffer_text(&seen), "a||1234|!|b\rc|!|!|d|");
            assert_slice_equal(lmsg_lines_waiting(&lines), "end");
            lmsg_lines_free(&lines);
            lmsg_buffer_free(&seen);
        }
    }
}

static void keeps_nothing_of_an_endless_line(void **) {
    lmsg_lines lines = {.limit = 100};
    lmsg_buffer seen = {};
    for (int i = 0; i < 10000; i++) {
        feed(&lines, LMSG_SLICE("0123456789"), &seen);
    }
    assert_string_equal(lmsg_buffer_text(&seen), "!|");
    assert_true(lines.bytes.capacity < 1000 && lmsg_lines_waiting(&lines).length == 0);
    lmsg_lines_free(&lines);
    lmsg_buffer_free(&seen);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gives_the_same_lines_however_the_stream_is_cut),
        cmocka_unit_test(keeps_nothing_of_an_endless_line),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
