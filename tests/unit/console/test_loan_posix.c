/* A store that borrows its text from a file, which may change, while the disk may be full. */
#include "must_open.h"
#include "unit.h"

#include "model/store.h"

#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    LINES = 10 * CHUNK_LINES
};

static const char PATH[] = "loan.log";
static const uint64_t NEVER = UINT64_MAX;

static void append_line(lmsg_buffer *out, size_t index) {
    lmsg_buffer_printf(out, "2027-01-02T09:00:00.000000Z\t%zu\t0\tmain\t2\tai\tLog\t-\tline %zu",
                       index + 1, index);
}

/* One chunk's last line ends in CRLF, and another has a line amid it that is no record. */
static void open_file(store *lines) {
    lmsg_buffer text = {};
    for (size_t i = 0; i < LINES; i++) {
        append_line(&text, i);
        lmsg_buffer_append_text(&text, i == 2 * CHUNK_LINES - 1 ? "\r\n"
                                       : i == 3 * CHUNK_LINES   ? "\n{}\n"
                                                                : "\n");
    }
    FILE *file = must_open(PATH, "w");
    assert_int_equal(fwrite(text.data, 1, text.length, file), text.length);
    assert_int_equal(fclose(file), 0);

    store_open(lines, ".", UINT64_C(1) << 30);
    origin *game = kinds_add_origin(&lines->kinds, "game");
    assert_int_equal(lmsg_file_open(PATH, &lines->loan.file), 0);
    lines->loan.block = lmsg_buffer_slice(&text);
    for (lmsg_slice rest = lines->loan.block; rest.length > 0;) {
        lmsg_record record;
        if (lmsg_record_take(&rest, &record)) {
            assert_non_null(store_add(lines, game, &record, false));
        }
    }
    lines->loan.block = (lmsg_slice){};
    lmsg_buffer_free(&text);
    for (size_t i = 0; i < lines->chunk_count; i++) {
        assert_int_equal(lines->chunks[i]->ticket.is_out, i != 1 && i != 3 && i != 9);
    }
}

static void settle(store *lines) {
    for (int round = 0; round < 2; round++) {
        store_settle(lines, NEVER);
    }
    assert_true(store_is_settled(lines));
}

static void assert_lines_from(store *lines, uint64_t first) {
    assert_int_equal(lines->first_line, first);
    lmsg_buffer expected = {};
    for (size_t i = first; i < LINES; i += 97, lmsg_buffer_clear(&expected)) {
        lmsg_record record;
        append_line(&expected, i);
        assert_non_null(store_read(lines, i, &record));
        assert_true(lmsg_slice_equals(record.line, lmsg_buffer_slice(&expected)));
    }
    lmsg_buffer_free(&expected);
}

static void change_chunk(const store *lines, size_t index) {
    FILE *file = must_open(PATH, "r+");
    assert_int_equal(fseek(file, (long)lines->chunks[index]->ticket.offset + 3, SEEK_SET), 0);
    fputc('8', file);
    assert_int_equal(fclose(file), 0);
}

static int close_store(void **state) {
    store_close(*state);
    return unlink(PATH);
}

static void once_settled_it_outlives_the_file(void **state) {
    store *lines = *state;
    open_file(lines);
    assert_lines_from(lines, 0);
    store_settle(lines, 0);
    assert_false(store_is_settled(lines));
    settle(lines);
    assert_int_equal(lines->loan.file, LMSG_NO_FILE);
    assert_int_equal(truncate(PATH, 0), 0);
    assert_lines_from(lines, 0);
}

static void changed_text_is_dropped_and_never_shown(void **state) {
    store *lines = *state;
    open_file(lines);
    change_chunk(lines, 5);
    lmsg_record record;
    assert_null(store_read(lines, 5 * (uint64_t)CHUNK_LINES, &record));
    settle(lines);
    assert_int_equal(lines->loan.file, LMSG_NO_FILE);
    assert_lines_from(lines, 6 * (uint64_t)CHUNK_LINES);
}

static void a_file_that_is_emptied_leaves_what_was_copied(void **state) {
    store *lines = *state;
    open_file(lines);
    assert_int_equal(truncate(PATH, 0), 0);
    settle(lines);
    assert_lines_from(lines, 9 * (uint64_t)CHUNK_LINES);
}

static void what_cannot_be_written_stays_borrowed(void **state) {
    store *lines = *state;
    open_file(lines);
    struct rlimit before;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &before), 0);
    signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){LMSG_MIB, before.rlim_max}), 0);
    settle(lines);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &before), 0);
    assert_lines_from(lines, 0);

    change_chunk(lines, 6);
    lmsg_record record;
    assert_null(store_read(lines, 6 * (uint64_t)CHUNK_LINES, &record));
    assert_false(store_is_settled(lines));
    settle(lines);
    assert_lines_from(lines, 7 * (uint64_t)CHUNK_LINES);
}

int main(void) {
    static store lines;
#define TEST(name) cmocka_unit_test_prestate_setup_teardown(name, nullptr, close_store, &lines)
    const struct CMUnitTest tests[] = {
        TEST(once_settled_it_outlives_the_file),
        TEST(changed_text_is_dropped_and_never_shown),
        TEST(a_file_that_is_emptied_leaves_what_was_copied),
        TEST(what_cannot_be_written_stays_borrowed),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
