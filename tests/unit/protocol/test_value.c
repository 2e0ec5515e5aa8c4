/* Values as text and back. */
#include "random_real.h"

#include "format/value.h"

#include <fenv.h>
#include <stdio.h>
#include <stdlib.h>

#define TYPE(kind, size, count) (&(lmsg_value_type){LMSG_VALUE_##kind, size, count, 0, nullptr})

static const lmsg_value_member CAUSES[] = {{"fall", 0}, {"lava", 3}, {"none", -1}};
static const lmsg_value_type CAUSE = {LMSG_VALUE_SIGNED, 2, 1, LMSG_COUNT_OF(CAUSES), CAUSES};

static lmsg_buffer out;

static const char *text_of(const lmsg_value_type *type, const void *value) {
    lmsg_buffer_clear(&out);
    lmsg_value_write(&out, type, value);
    return lmsg_buffer_text(&out);
}

/* What a text reads as, written again; or the error. */
static const char *again(const lmsg_value_type *type, const char *text) {
    static const char UNTOUCHED[64];
    char value[64] = {};
    lmsg_buffer_clear(&out);
    if (lmsg_value_parse(type, lmsg_slice_of(text), value, &out)) {
        return text_of(type, value);
    }
    assert_memory_equal(value, UNTOUCHED, sizeof value);
    assert_false(lmsg_value_parse(type, lmsg_slice_of(text), value, nullptr));
    return lmsg_buffer_text(&out);
}

static void assert_reads_back(const lmsg_value_type *type, const void *value) {
    char back[LMSG_VECTOR_LIMIT * 8 + 1];
    const char *text = text_of(type, value);
    if (!lmsg_value_parse(type, lmsg_slice_of(text), back + 1, nullptr) ||
        memcmp(back + 1, value, lmsg_value_size(type)) != 0) {
        fail_msg("%s does not read back", text);
    }
}

static void random_bits_read_back(void **) {
    const lmsg_value_type *types[] = {TYPE(SIGNED, 1, 1),
                                      TYPE(SIGNED, 2, 3),
                                      TYPE(SIGNED, 4, 1),
                                      TYPE(SIGNED, 8, 1),
                                      TYPE(UNSIGNED, 1, 16),
                                      TYPE(UNSIGNED, 2, 1),
                                      TYPE(UNSIGNED, 4, 1),
                                      TYPE(UNSIGNED, 8, 2),
                                      TYPE(REAL, 4, 3),
                                      TYPE(REAL, 8, 2),
                                      &CAUSE};
    uint64_t seed = 1;
    for (size_t round = 0; round < 100000; round++) {
        const uint64_t bits[] = {random_integer(&seed), random_next(&seed)};
        assert_reads_back(types[round % LMSG_COUNT_OF(types)], bits);
    }
}

static int significant_digits(const char *text) {
    int count = 0;
    for (int seen = 0; *text && *text != 'e'; text++) {
        seen += *text >= (seen ? '0' : '1') && *text <= '9';
        count = *text >= '1' && *text <= '9' ? seen : count;
    }
    return count;
}

/* What libmsg reads; NaN if that is out of range. */
static double numeral_of(const char *text, uint32_t size) {
    union {
        float narrow;
        double wide;
    } value;
    if (!lmsg_value_parse(TYPE(REAL, size, 1), lmsg_slice_of(text), &value, nullptr)) {
        return NAN;
    }
    return size == sizeof(float) ? value.narrow : value.wide;
}

/* mingw-w64's strtod is no oracle: see the_double_below_a_power_of_two_reads_back. */
static double read_as(const char *text, uint32_t size) {
#ifdef _WIN32
    return size == sizeof(float) ? strtof(text, nullptr) : numeral_of(text, size);
#else
    return size == sizeof(float) ? strtof(text, nullptr) : strtod(text, nullptr);
#endif
}

/* With one digit less it would not read back, and with as many nothing is nearer. */
static void assert_shortest(double number, uint32_t size) {
    const float narrow = (float)number;
    assert_reads_back(TYPE(REAL, size, 1), size == sizeof narrow ? (void *)&narrow : &number);
    number = size == sizeof narrow ? narrow : number;
    const int digits = significant_digits(out.data);
    if (!isfinite(number) || digits < 2) {
        return;
    }
    char shorter[40], nearest[40];
    snprintf(shorter, sizeof shorter, "%.*e", digits - 2, number);
    snprintf(nearest, sizeof nearest, "%.*e", digits - 1, number);
    if (read_as(out.data, size) != number || read_as(shorter, size) == number ||
        (read_as(nearest, size) == number &&
         strtold(nearest, nullptr) != strtold(out.data, nullptr))) {
        fail_msg("%s is not the shortest for %a", out.data, number);
    }
}

static void reals_are_shortest(void **) {
    uint64_t seed = 2;
    for (int round = 0; round < 100000; round++) {
        const double number = random_real(&seed);
        assert_shortest(number, sizeof(double));
        assert_shortest(fabs(number) < FLT_MAX ? number : 1, sizeof(float));
    }
    for (int exponent = -1074; exponent < 1024; exponent++) {
        assert_shortest(ldexp(1, exponent), sizeof(double));
        assert_shortest(ldexp(1, exponent % 128), sizeof(float));
    }
}

/* mingw-w64's strtod takes some of them for the power itself. */
static void the_double_below_a_power_of_two_reads_back(void **) {
    assert_true(numeral_of("3.839223843572815e-239", sizeof(double)) == 0x1.fffffffffffffp-793);
    for (int exponent = -1073; exponent <= 1024; exponent++) {
        assert_shortest(nextafter(ldexp(1, exponent), 0), sizeof(double));
    }
}

static void the_rounding_mode_changes_no_reading(void **) {
    fesetround(FE_DOWNWARD);
    const double read = numeral_of("0.1", sizeof(double));
    fesetround(FE_TONEAREST);
    assert_true(read == 0.1);
}

#ifndef _WIN32
static void assert_reads_as_strtod(const char *text, uint32_t size) {
    const double expected = read_as(text, size);
    const double read = numeral_of(text, size);
    const bool is_lost = isinf(expected) || (expected == 0 && strtold(text, nullptr) != 0);
    if (is_lost ? !isnan(read) : read != expected) {
        fail_msg("%s reads as %a, not %a", text, read, expected);
    }
}

/* Midpoints between neighbours, whole and cut short, and digits at any distance from the point. */
static void reals_round_as_strtod_does(void **) {
    uint64_t seed = 3;
    for (int round = 0; round < 30000; round++) {
        const double wide = fabs(random_real(&seed));
        const float narrow = wide < FLT_MAX ? (float)wide : FLT_MAX;
        const int precision = (int)random_below(&seed, round % 8 ? 25 : 900);
        char text[1024];
        if (wide < DBL_MAX) {
            snprintf(text, sizeof text, "%.*Le", precision,
                     ((long double)wide + nextafter(wide, INFINITY)) / 2);
            assert_reads_as_strtod(text, sizeof wide);
        }
        snprintf(text, sizeof text, "%.*e", precision,
                 ((double)narrow + nextafterf(narrow, 0)) / 2);
        assert_reads_as_strtod(text, sizeof narrow);

        for (int i = 0; i <= precision; i++) {
            text[i] = "9999999990123456789"[random_below(&seed, round % 3 ? 19 : 9)];
        }
        snprintf(text + precision + 1, 16, "e%d", (int)random_below(&seed, 700) - 350 - precision);
        assert_reads_as_strtod(text, sizeof wide);
        assert_reads_as_strtod(text, sizeof narrow);
    }
}
#endif

static void reals_have_one_spelling(void **) {
    static const char *const DOUBLES[] = {"0",
                                          "-0",
                                          "3",
                                          "12.5",
                                          "-9.8",
                                          "0.0001",
                                          "1e-05",
                                          "1000000",
                                          "1e+16",
                                          "1e+23",
                                          "5e-324",
                                          "0.30000000000000004",
                                          "1.7976931348623157e+308",
                                          "5.684341886080802e-14",
                                          "inf",
                                          "-inf",
                                          "nan",
                                          "-nan",
                                          "nan(0x1)"};
    for (size_t i = 0; i < LMSG_COUNT_OF(DOUBLES); i++) {
        assert_string_equal(again(TYPE(REAL, 8, 1), DOUBLES[i]), DOUBLES[i]);
    }
    assert_string_equal(again(TYPE(REAL, 4, 1), "0.1"), "0.1");
    assert_string_equal(again(TYPE(REAL, 4, 1), "16777217"), "16777216");
    assert_string_equal(again(TYPE(REAL, 4, 4), "+.5, 5.,1E2 ,-Infinity"), "0.5,5,100,-inf");
}

static void a_far_digit_decides_a_tie(void **) {
    char text[2048];
    snprintf(text, sizeof text, "16777217.%02000d", 1);
    assert_string_equal(again(TYPE(REAL, 4, 1), text), "16777218");
    snprintf(text, sizeof text, "0.%02000de2000", 7);
    assert_string_equal(again(TYPE(REAL, 8, 1), text), "7");
}

static void junk_is_refused(void **) {
    static const char *const JUNK[] = {"",     " 1",       "1 ",      "1x", "-",   "--1",
                                       ".",    "1.2.3",    "e5",      "1e", "1e+", "0x",
                                       "nan(", "nan(0x0)", "infinit", "1,5"};
    for (size_t i = 0; i < LMSG_COUNT_OF(JUNK); i++) {
        assert_non_null(strstr(again(TYPE(REAL, 8, 1), JUNK[i]), "\" is not a number"));
        assert_non_null(strstr(again(TYPE(SIGNED, 4, 1), JUNK[i]), "\" is not a whole number"));
    }
    assert_string_equal(again(TYPE(SIGNED, 4, 1), "1.5\n"), "\"1.5\\n\" is not a whole number");
    assert_string_equal(again(TYPE(REAL, 4, 1), "1,5"),
                        "\"1,5\" is not a number; decimals take a point");
    assert_string_equal(again(TYPE(REAL, 4, 3), "1,2"),
                        "\"1,2\" is not 3 values with commas between them");
    assert_string_equal(again(TYPE(REAL, 4, 3), "1,2,z"), "\"z\" is not a number");
}

static void what_does_not_fit_is_refused(void **) {
    assert_string_equal(again(TYPE(UNSIGNED, 1, 1), "256"),
                        "\"256\" is out of range; use 0 to 255");
    assert_string_equal(again(TYPE(UNSIGNED, 1, 1), "-1"), "\"-1\" is out of range; use 0 to 255");
    assert_string_equal(again(TYPE(SIGNED, 1, 1), "0x80"),
                        "\"0x80\" is out of range; use -128 to 127");
    assert_string_equal(again(TYPE(SIGNED, 1, 3), "-128,+0x7F,010"), "-128,127,10");
    assert_non_null(strstr(again(TYPE(UNSIGNED, 8, 1), "18446744073709551616"), "out of range"));
    assert_non_null(strstr(again(TYPE(SIGNED, 8, 1), "-9223372036854775809"), "out of range"));
    assert_string_equal(again(TYPE(REAL, 4, 1), "1e39"), "\"1e39\" is out of range for a float");
    assert_non_null(strstr(again(TYPE(REAL, 8, 1), "1e-99999999999999999999"), "out of range"));
}

static void bools_and_enums_go_by_name(void **) {
    assert_string_equal(again(TYPE(BOOL, 1, 4), "ON,no,1,False"), "true,false,true,false");
    assert_string_equal(again(TYPE(BOOL, 1, 1), "2"), "\"2\" is not a bool; use true or false");
    assert_string_equal(again(&CAUSE, "LAVA"), "lava");
    assert_string_equal(again(&CAUSE, "-1"), "none");
    assert_string_equal(again(&CAUSE, "?9"), "?9");
    assert_string_equal(again(&CAUSE, "9"), "\"9\" is not one of fall, lava, none");
    assert_string_equal(again(&CAUSE, "lave"),
                        "\"lave\" is not one of fall, lava, none; did you mean \"lava\"?");
}

static void strings_are_quoted_and_must_fit(void **) {
    assert_string_equal(again(TYPE(CHARS, 4, 1), "a\"\n"), "\"a\\\"\\n\"");
    assert_string_equal(again(TYPE(CHARS, 4, 1), "abcd"),
                        "\"abcd\" is too long: 4 bytes, where 3 fit");
    assert_string_equal(text_of(TYPE(CHARS, 2, 1), "abc"), "\"ab\"");
    assert_string_equal(again(TYPE(STRING, sizeof(char *), 1), "long fall"), "\"long fall\"");
    assert_string_equal(text_of(TYPE(STRING, sizeof(char *), 1), &(const char *){nullptr}), "\"\"");
}

static void types_have_names(void **) {
    const lmsg_value_type *types[] = {TYPE(BOOL, 1, 1), TYPE(UNSIGNED, 2, 1), TYPE(REAL, 4, 3),
                                      TYPE(CHARS, 9, 1), &CAUSE};
    lmsg_buffer_clear(&out);
    for (size_t i = 0; i < LMSG_COUNT_OF(types); i++) {
        assert_null(lmsg_value_type_fault(types[i]));
        lmsg_value_write_type(&out, types[i]);
        lmsg_buffer_append_char(&out, ' ');
    }
    assert_string_equal(lmsg_buffer_text(&out), "bool uint16 float[3] string enum ");
    assert_non_null(lmsg_value_type_fault(TYPE(REAL, 16, 1)));
    assert_non_null(lmsg_value_type_fault(TYPE(REAL, 4, LMSG_VECTOR_LIMIT + 1)));
}

static int free_buffer(void **) {
    lmsg_buffer_free(&out);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_bits_read_back),
        cmocka_unit_test(reals_are_shortest),
        cmocka_unit_test(the_double_below_a_power_of_two_reads_back),
        cmocka_unit_test(the_rounding_mode_changes_no_reading),
#ifndef _WIN32
        cmocka_unit_test(reals_round_as_strtod_does),
#endif
        cmocka_unit_test(reals_have_one_spelling),
        cmocka_unit_test(a_far_digit_decides_a_tie),
        cmocka_unit_test(junk_is_refused),
        cmocka_unit_test(what_does_not_fit_is_refused),
        cmocka_unit_test(bools_and_enums_go_by_name),
        cmocka_unit_test(strings_are_quoted_and_must_fit),
        cmocka_unit_test(types_have_names),
    };
    return cmocka_run_group_tests(tests, nullptr, free_buffer);
}
