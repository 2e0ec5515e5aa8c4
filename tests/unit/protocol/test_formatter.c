/* Whole record lines, typed messages among them, from sound and from damaged entries. */
#include "random_real.h"

#include "base/allocate.h"
#include "format/formatter.h"
#include "format/schema_capture.h"
#include "text/escape.h"

#include <inttypes.h>
#include <stdio.h>
#include <time.h>

#pragma pack(push, 1)
typedef struct damage {
    bool fatal;
    int64_t target;
    const char *cause;
    float at[3];
    char weapon[6];
    uint8_t kind;
    const char *note;
} damage;
#pragma pack(pop)

static const lmsg_value_member KINDS[] = {{"cut", 1}, {"burn", 200}};
static const lmsg_schema_field FIELDS[] = {
    {"fatal", offsetof(damage, fatal), {LMSG_VALUE_BOOL, 1, 1, 0, nullptr}},
    {"target", offsetof(damage, target), {LMSG_VALUE_SIGNED, 8, 1, 0, nullptr}},
    {"cause", offsetof(damage, cause), {LMSG_VALUE_STRING, sizeof(char *), 1, 0, nullptr}},
    {"at", offsetof(damage, at), {LMSG_VALUE_REAL, 4, 3, 0, nullptr}},
    {"weapon", offsetof(damage, weapon), {LMSG_VALUE_CHARS, 6, 1, 0, nullptr}},
    {"kind", offsetof(damage, kind), {LMSG_VALUE_UNSIGNED, 1, 1, 2, KINDS}},
    {"note", offsetof(damage, note), {LMSG_VALUE_STRING, sizeof(char *), 1, 0, nullptr}},
};

enum {
    PRINTF_SITE,
    TEXT_SITE,
    FIELDS_SITE,
    THREAD_SITE,
    SITE_COUNT,
};

typedef struct fixture {
    lmsg_formatter *formatter;
    lmsg_schema schema;
    lmsg_buffer detail;
    lmsg_buffer out;
} fixture;

static void learn(fixture *test, lmsg_site_kind kind, const char *type, lmsg_slice detail) {
    const lmsg_definition definition = {
        kind, 2, LMSG_SLICE("ai\tpath"), lmsg_slice_of(type), LMSG_SLICE("agent.c:88"), detail};
    assert_true(lmsg_formatter_learn(test->formatter, &definition));
}

static int set_up(void **state) {
    fixture *test = *state = lmsg_allocate(sizeof *test);
    test->formatter = lmsg_formatter_create();
    test->schema = (lmsg_schema){FIELDS, LMSG_COUNT_OF(FIELDS), sizeof(damage), 0};
    assert_true(lmsg_schema_prepare(&test->schema, nullptr));
    lmsg_schema_encode(&test->schema, &test->detail);
    learn(test, LMSG_SITE_PRINTF, "Log", LMSG_SLICE("agent %d"));
    learn(test, LMSG_SITE_TEXT, "Log", LMSG_SLICE(""));
    learn(test, LMSG_SITE_FIELDS, "Damage", lmsg_buffer_slice(&test->detail));
    learn(test, LMSG_SITE_THREAD, "", LMSG_SLICE("audio\n"));
    lmsg_formatter_set_timebase(test->formatter,
                                &(lmsg_timebase){1000, INT64_C(1798880400123456789), 0.5});
    return 0;
}

static int tear_down(void **state) {
    fixture *test = *state;
    lmsg_formatter_destroy(test->formatter);
    lmsg_buffer_free(&test->detail);
    lmsg_buffer_free(&test->out);
    lmsg_free(test);
    return 0;
}

static const char *line_of(fixture *test, lmsg_entry head, uint64_t seq, const void *payload,
                           size_t size) {
    lmsg_entry *entry = lmsg_allocate(sizeof head + size);
    *entry = head;
    entry->size = (uint32_t)(sizeof head + size);
    memcpy(entry + 1, payload, size);
    lmsg_buffer_clear(&test->out);
    lmsg_formatter_write(test->formatter, (lmsg_entry_run){.first = entry}, &seq, 0, &test->out);
    lmsg_free(entry);
    return lmsg_buffer_text(&test->out);
}

static const char *body_of(fixture *test, lmsg_entry head, const void *payload, size_t size) {
    return strrchr(line_of(test, head, 1, payload, size), '\t') + 1;
}

static const char *publish(fixture *test, const damage *message) {
    lmsg_schema_sizes sizes;
    lmsg_schema_measure(&test->schema, message, &sizes);
    const uint32_t size = lmsg_schema_payload_size(&sizes);
    char *payload = lmsg_allocate(size);
    lmsg_schema_copy(message, &sizes, payload);
    const char *body =
        body_of(test, (lmsg_entry){.site = FIELDS_SITE, .cut = sizes.cut}, payload, size);
    lmsg_free(payload);
    return body;
}

static void a_record_has_nine_columns(void **state) {
    fixture *test = *state;
    lmsg_entry head = {.site = PRINTF_SITE, .ticks = 3000, .frame = 7, .thread = 4121};
    assert_string_equal(
        line_of(test, head, 41, &(uint64_t){3}, 8),
        "2027-01-02T09:00:00.123457Z\t41\t7\t4121\t2\tai\\tpath\tLog\tagent.c:88\tagent 3\n");
    head = (lmsg_entry){.site = TEXT_SITE, .thread = LMSG_THREAD_NAMED | THREAD_SITE, .cut = 9};
    assert_string_equal(
        line_of(test, head, 42, "a\tb", 3),
        "2027-01-02T09:00:00.123456Z\t42\t0\taudio\\n\t2\tai\\tpath\tLog\tagent.c:88\t"
        "a\\tb [cut: 9 more bytes]\n");
    lmsg_buffer_clear(&test->out);
    lmsg_formatter_write_dropped(test->formatter, 1000, 8, 5, 43, &test->out);
    assert_string_equal(lmsg_buffer_text(&test->out),
                        "2027-01-02T09:00:00.123456Z\t43\t8\t-\t3\tlmsg\tDropped\t-\tcount=5\n");
}

static void times_and_numbers_agree_with_the_c_library(void **state) {
    fixture *test = *state;
    lmsg_formatter_set_timebase(test->formatter, &(lmsg_timebase){0, 0, 1});
    uint64_t seed = 1, seq = 0, frame = 0, microseconds = 0;
    for (int round = 0; round < 50000; round++) {
        const bool jumps = round > 21000 && random_below(&seed, 20) == 0;
        seq = jumps ? random_integer(&seed) : seq + 1;
        frame = jumps ? random_integer(&seed) : frame + (round % 3 == 0);
        microseconds = jumps ? random_next(&seed) % UINT64_C(7000000000000000)
                             : microseconds + random_below(&seed, 200000);
        lmsg_formatter_set_timebase(test->formatter,
                                    &(lmsg_timebase){0, (int64_t)microseconds * 1000, 1});

        const time_t second = (time_t)(microseconds / 1000000);
        char date[32], expected[128];
        strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%S", gmtime(&second));
        const int length =
            snprintf(expected, sizeof expected, "%s.%06" PRIu64 "Z\t%" PRIu64 "\t%" PRIu64 "\t0\t",
                     date, microseconds % 1000000, seq, frame);
        const lmsg_entry head = {.site = TEXT_SITE, .ticks = 999, .frame = frame};
        assert_slice_equal(
            lmsg_slice_first(lmsg_slice_of(line_of(test, head, seq, "", 0)), (size_t)length),
            expected);
    }
}

static void a_packed_struct_gives_its_fields(void **state) {
    const damage message = {
        true, INT64_MIN, "long \"fall\"\n", {1, -0.0F, 0.1F}, {'d', 'a', 'g', 'g', 'e', 'r'},
        200,  nullptr};
    assert_string_equal(publish(*state, &message),
                        "fatal=true target=-9223372036854775808 cause=\"long \\\"fall\\\"\\n\" "
                        "at=1,-0,0.1 weapon=\"dagger\" kind=burn note=\"\"\n");
}

static void a_long_field_is_cut_and_says_so(void **state) {
    char *text = lmsg_allocate(LMSG_MESSAGE_LIMIT + 1);
    memset(text, 'x', LMSG_MESSAGE_LIMIT);
    const char *body = publish(*state, &(damage){.cause = text, .note = "n"});
    char expected[128];
    snprintf(expected, sizeof expected,
             " [cut: %zu more bytes]\" at=0,0,0 weapon=\"\" kind=?0 note=\" [cut: 1 more byte]\"\n",
             sizeof(damage));
    assert_string_equal(strrchr(body, 'x') + 1, expected);
    lmsg_free(text);
}

static void an_unsound_schema_is_refused_by_name(void **state) {
    fixture *test = *state;
    lmsg_schema_field fields[] = {FIELDS[0], FIELDS[1]};
    assert_false(lmsg_schema_prepare(&(lmsg_schema){fields, 2, 8, 0}, &test->out));
    assert_string_equal(lmsg_buffer_text(&test->out),
                        "field \"target\": it does not lie within the struct");
    static const char *const NAMES[] = {"FATAL", "a b", "a=b", "", nullptr, "\xff"};
    for (size_t i = 0; i < LMSG_COUNT_OF(NAMES); i++) {
        fields[1].name = NAMES[i];
        assert_false(lmsg_schema_prepare(&(lmsg_schema){fields, 2, 9, 0}, nullptr));
    }
}

static void a_bad_entry_gives_a_record_that_says_so(void **state) {
    assert_string_equal(body_of(*state, (lmsg_entry){.site = 9}, "", 0),
                        "[message from unknown site 9]\n");
    assert_string_equal(body_of(*state, (lmsg_entry){.site = FIELDS_SITE}, "abc", 3),
                        "[damaged message from site 2]\n");
}

static void a_schema_cut_anywhere_is_refused(void **state) {
    const fixture *test = *state;
    for (size_t length = 0; length < test->detail.length; length++) {
        bool no_memory;
        assert_null(lmsg_schema_decode((lmsg_slice){test->detail.data, length}, &no_memory));
        assert_false(no_memory);
    }
}

static void learn_random_site(fixture *test, uint64_t *seed) {
    static const char ALPHABET[] = "%%%%%%*.-0#19lLhsdcfgxpn$\t\xc3";
    char detail[512];
    if (random_below(seed, 2)) {
        for (size_t i = 0; i < 24; i++) {
            detail[i] = ALPHABET[random_below(seed, sizeof ALPHABET)];
        }
        learn(test, LMSG_SITE_PRINTF, "Log", (lmsg_slice){detail, 24});
    } else {
        memcpy(detail, test->detail.data, test->detail.length);
        const uint32_t place = random_below(seed, (uint32_t)test->detail.length);
        detail[place] = (char)random_integer(seed);
        learn(test, LMSG_SITE_FIELDS, "Damage", (lmsg_slice){detail, test->detail.length});
    }
}

static void any_bytes_give_one_sound_line(void **state) {
    fixture *test = *state;
    uint64_t seed = 2;
    for (uint32_t site = SITE_COUNT; site < 3000; site++) {
        learn_random_site(test, &seed);
        const double ns_per_tick = random_real(&seed);
        lmsg_formatter_set_timebase(test->formatter,
                                    &(lmsg_timebase){0, (int64_t)random_next(&seed), ns_per_tick});
        uint64_t payload[12];
        for (size_t i = 0; i < LMSG_COUNT_OF(payload); i++) {
            payload[i] = random_below(&seed, 4) ? 0 : random_integer(&seed) & ~UINT64_C(0xFFFFF000);
        }
        const size_t sizes[] = {
            8, 16, 24, 32, sizeof(damage) + 16, random_below(&seed, sizeof payload)};
        for (size_t i = 0; i < LMSG_COUNT_OF(sizes); i++) {
            const lmsg_entry head = {
                0, site, payload[i], payload[i + 1], LMSG_THREAD_NAMED | (uint32_t)i, 0};
            const char *line = line_of(test, head, site, payload, sizes[i]);
            assert_in_range(test->out.length, 1, LMSG_LINE_LIMIT);
            assert_int_equal(lmsg_utf8_length(lmsg_buffer_slice(&test->out)), test->out.length);
            assert_int_equal(strcspn(line, "\t"), strlen("2027-01-02T09:00:00.123456Z"));
            for (int column = 1; column < 9; column++) {
                line += strcspn(line, "\t\n");
                assert_int_equal(*line++, '\t');
            }
            assert_string_equal(line + strcspn(line, "\t\n"), "\n");
        }
    }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_record_has_nine_columns),
        TEST(times_and_numbers_agree_with_the_c_library),
        TEST(a_packed_struct_gives_its_fields),
        TEST(a_long_field_is_cut_and_says_so),
        TEST(an_unsound_schema_is_refused_by_name),
        TEST(a_bad_entry_gives_a_record_that_says_so),
        TEST(a_schema_cut_anywhere_is_refused),
        TEST(any_bytes_give_one_sound_line),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
