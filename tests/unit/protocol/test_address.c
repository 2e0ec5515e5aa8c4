/* Reading and writing addresses. */
#include "unit.h"

#include "wire/address.h"

static void an_address_is_written_in_full(void **) {
    const char *const cases[][2] = {
        {"unix:/a b/c:d", "unix:/a b/c:d"}, {"FIFO:x", "fifo:x"},
        {"pipe:game", "pipe:game"},         {"tcp:7000", "tcp:127.0.0.1:7000"},
        {"tcp:host:0", "tcp:host:0"},       {"tcp:[::1]:65535", "tcp:[::1]:65535"},
    };
    for (size_t i = 0; i < LMSG_COUNT_OF(cases); i++) {
        lmsg_address address;
        lmsg_buffer out = {};
        assert_true(lmsg_address_parse(lmsg_slice_of(cases[i][0]), &address, &out));
        lmsg_address_write(&out, &address);
        assert_string_equal(lmsg_buffer_text(&out), cases[i][1]);
        lmsg_buffer_free(&out);
    }
}

static void a_bad_address_is_refused_with_its_cause(void **) {
    const char *const cases[][2] = {
        {"game", "use unix:"},          {"unix:", "nothing follows"}, {"tcp:65536", "port"},
        {"tcp:host", "port"},           {"tcp:host:-1", "port"},      {"tcp::80", "host is empty"},
        {"tcp:[]:80", "host is empty"}, {"tcp:::1:80", "brackets"},
    };
    for (size_t i = 0; i < LMSG_COUNT_OF(cases); i++) {
        lmsg_address address;
        lmsg_buffer error = {};
        assert_false(lmsg_address_parse(lmsg_slice_of(cases[i][0]), &address, &error));
        assert_non_null(strstr(lmsg_buffer_text(&error), cases[i][1]));
        assert_int_equal(lmsg_address_has_scheme(lmsg_slice_of(cases[i][0])), i > 0);
        lmsg_buffer_free(&error);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_address_is_written_in_full),
        cmocka_unit_test(a_bad_address_is_refused_with_its_cause),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
