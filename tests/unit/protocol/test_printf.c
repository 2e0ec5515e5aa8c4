/* A log call's text, both deferred and from a va_list, against the C library's. */
#include "random_real.h"

#include "base/allocate.h"
#include "base/bounds.h"
#include "format/body.h"
#include "format/capture.h"
#include "format/marker.h"
#include "format/printf.h"
#include "text/escape.h"

#include <inttypes.h>
#include <stdio.h>
#include <wchar.h>

enum {
    ROUNDS = 100000
};

static lmsg_buffer wanted, deferred, direct, scratch;

static uint64_t word_of_double(double number) {
    uint64_t word;
    memcpy(&word, &number, sizeof word);
    return word;
}

#define WORDS(...) (const uint64_t[]){__VA_ARGS__}, LMSG_COUNT_OF(((uint64_t[]){__VA_ARGS__}))
#define NO_WORDS (const uint64_t[]){0}, 0
#define AT(pointer) ((uintptr_t)(pointer))

/* The body that a log call gives. */
static const char *defer(const char *format, const uint64_t *words, size_t count) {
    lmsg_capture capture;
    lmsg_capture_sizes sizes;
    lmsg_capture_plan(&capture, lmsg_slice_of(format), (uint32_t)count);
    lmsg_capture_measure(&capture, words, &sizes);
    assert_in_range(sizes.payload, 0, LMSG_MESSAGE_LIMIT + 512);
    char *payload = lmsg_allocate(sizes.payload + !sizes.payload);
    lmsg_capture_copy(&capture, words, &sizes, payload);
    lmsg_template *template = lmsg_template_create(lmsg_slice_of(format));
    lmsg_buffer_free(&deferred); /* so that a sanitizer sees any write past the room reserved */
    const lmsg_slice captured = {payload, sizes.payload};
    char *to = lmsg_buffer_reserve(&deferred, lmsg_body_room(template, captured));
    to = lmsg_body_write(template, captured, to, &scratch, &deferred);
    assert_non_null(to);
    lmsg_buffer_end_at(&deferred, to);
    assert_true(deferred.length < deferred.capacity);
    lmsg_free(template);
    lmsg_free(payload);
    return lmsg_buffer_text(&deferred);
}

static void make_body(lmsg_buffer *body, lmsg_slice text, uint64_t lost) {
    lmsg_buffer_clear(body);
    lmsg_escape(body, text);
    lmsg_mark_cut(body, lost);
}

static void assert_body(const char *format, const char *body, const char *expected) {
    if (strcmp(body, expected) != 0) {
        fail_msg("\"%s\" gave \"%.300s\", not \"%.300s\"", format, body, expected);
    }
}

/* Deferring what is taken from the list must give the same. */
static void print_directly(const char *format, va_list arguments) {
    lmsg_buffer text = {};
    const uint64_t lost = lmsg_printf_limited(&text, LMSG_MESSAGE_LIMIT, format, arguments);
    make_body(&direct, lmsg_buffer_slice(&text), lost);
    lmsg_buffer_free(&text);
    lmsg_printf_types types;
    if (lmsg_printf_list_types(lmsg_slice_of(format), &types)) {
        lmsg_printf_words taken;
        lmsg_printf_take(&types, arguments, &taken);
        assert_body(format, defer(format, taken.words, types.count), lmsg_buffer_text(&direct));
    }
}

/* The arguments come twice: as words, then as themselves. */
static void gives(const char *expected, const char *format, const uint64_t *words, size_t count,
                  ...) {
    va_list arguments;
    va_start(arguments, count);
    print_directly(format, arguments);
    va_end(arguments);
    assert_body(format, lmsg_buffer_text(&direct), expected);
    assert_body(format, defer(format, words, count), expected);
}

static void agrees(const char *format, const uint64_t *words, size_t count, ...) {
    va_list arguments;
    va_start(arguments, count);
    lmsg_buffer_clear(&scratch);
    lmsg_buffer_vprintf(&scratch, format, arguments);
    const lmsg_slice kept = lmsg_utf8_first(lmsg_buffer_slice(&scratch), LMSG_MESSAGE_LIMIT);
    make_body(&wanted, kept, scratch.length - kept.length);
    print_directly(format, arguments);
    va_end(arguments);
    assert_body(format, lmsg_buffer_text(&direct), lmsg_buffer_text(&wanted));
    assert_body(format, defer(format, words, count), lmsg_buffer_text(&wanted));
}

/* A random conversion between two literals. */
typedef struct random_format {
    char text[64];
    size_t star_count;
    int stars[2];
} random_format;

static void add_amount(uint64_t *seed, random_format *format, lmsg_buffer *text, const char *lead) {
    const uint32_t amount = random_below(seed, random_below(seed, 20) ? 24 : 400);
    const uint32_t choice = random_below(seed, 8);
    if (choice == 0) {
        lmsg_buffer_printf(text, "%s*", lead);
        format->stars[format->star_count++] = (int)amount - 8;
    } else if (choice < 5) {
        lmsg_buffer_printf(text, "%s%.0u", lead, (unsigned)amount);
    }
}

/* mingw-w64's snprintf, against the standard, signs a %u, pads a left-aligned %a with zeros, and
 * may forget a %g's width. */
#ifdef _WIN32
#define FLAGS_OF_U "-0"
#define FLAGS_OF_A "-+ #"
#define WITHOUT_WIDTH "g"
#else
#define FLAGS_OF_U "-+ 0"
#define FLAGS_OF_A "-+ #0"
#define WITHOUT_WIDTH ""
#endif

static random_format pick(uint64_t *seed, const char *flags, const char *length,
                          const char *letters) {
    random_format format = {};
    lmsg_buffer text = {};
    lmsg_buffer_append_text(&text, random_below(seed, 8) ? "<%" : "100%%\t%");
    for (; *flags; flags++) {
        lmsg_buffer_append(&text, flags, random_below(seed, 6) == 0);
    }
    if (!strchr(WITHOUT_WIDTH, *letters)) {
        add_amount(seed, &format, &text, "");
    }
    if (!strchr("cp", *letters)) {
        add_amount(seed, &format, &text, ".");
    }
    lmsg_buffer_printf(&text, "%s%c>", length,
                       letters[random_below(seed, (uint32_t)strlen(letters))]);
    memcpy(format.text, text.data, text.length);
    lmsg_buffer_free(&text);
    return format;
}

#define AGREES(format, word, value)                                                            \
    do {                                                                                       \
        const int *stars = (format).stars;                                                     \
        if ((format).star_count == 0) {                                                        \
            agrees((format).text, WORDS(word), value);                                         \
        } else if ((format).star_count == 1) {                                                 \
            agrees((format).text, WORDS(stars[0], word), stars[0], value);                     \
        } else {                                                                               \
            agrees((format).text, WORDS(stars[0], stars[1], word), stars[0], stars[1], value); \
        }                                                                                      \
    } while (0)

static random_format pick_integer(uint64_t *seed, const char *length) {
    switch (random_below(seed, 3)) {
    case 0:
        return pick(seed, "-+ 0", length, "di");
    case 1:
        return pick(seed, FLAGS_OF_U, length, "u");
    default:
        return pick(seed, "0#-", length, "oxX");
    }
}

static random_format pick_real(uint64_t *seed, const char *length) {
    return random_below(seed, 6)
               ? pick(seed, "-+ #0", length, random_below(seed, 10) < 7 ? "fffFeeE" : "ggG")
               : pick(seed, FLAGS_OF_A, length, "aA");
}

static void random_integers_agree(void **) {
    static const char *const LENGTHS[] = {"", "h", "hh", "l", "ll", "j", "z", "t"};
    static const size_t SIZES[] = {sizeof(int),    sizeof(int),       sizeof(int),
                                   sizeof(long),   sizeof(long long), sizeof(intmax_t),
                                   sizeof(size_t), sizeof(ptrdiff_t)};
    uint64_t seed = 2;
    for (int round = 0; round < ROUNDS; round++) {
        const size_t length = random_below(&seed, LMSG_COUNT_OF(LENGTHS));
        const random_format format = pick_integer(&seed, LENGTHS[length]);
        const uint64_t number = random_integer(&seed);
        if (SIZES[length] == sizeof(int)) {
            AGREES(format, number, (int)number);
        } else {
            AGREES(format, number, (long long)number);
        }
    }
}

static void random_doubles_agree(void **) {
    uint64_t seed = 3;
    for (int round = 0; round < 3 * ROUNDS; round++) {
        const random_format format = pick_real(&seed, round % 9 ? "" : "l");
        const double number = random_real(&seed);
        AGREES(format, word_of_double(number), number);
    }
}

static void random_long_doubles_agree(void **) {
    uint64_t seed = 4;
    for (int round = 0; round < ROUNDS / 20; round++) {
        const random_format format = pick_real(&seed, "L");
        const long double number = round % 500 ? (long double)random_real(&seed) / 3 : -LDBL_MAX;
        AGREES(format, AT(&number), number);
    }
}

static void random_strings_and_characters_agree(void **) {
    uint64_t seed = 5;
    for (int round = 0; round < ROUNDS / 2; round++) {
        char text[200] = "";
        for (uint32_t i = random_below(&seed, round % 4 ? 40 : sizeof text); i-- > 0;) {
            text[i] = (char)(random_below(&seed, 40) ? 'a' + i % 26 : random_below(&seed, 256));
        }
        random_format format = pick(&seed, "-", "", "s");
        AGREES(format, AT(text), text);
        format = pick(&seed, "-", "", "c");
        AGREES(format, round % 256, round % 256);
    }
}

static void pointers_look_alike_everywhere(void **) {
    gives("0x1f (nil) [    0x1f] [(nil)   ]", "%p %p [%8p] [%-8p]", WORDS(0x1f, 0, 0x1f, 0),
          (void *)0x1f, nullptr, (void *)0x1f, nullptr);
    uint64_t seed = 6;
    for (int round = 0; round < ROUNDS / 10; round++) {
        const uintptr_t address = (uintptr_t)random_integer(&seed) | 1;
        char expected[32];
        snprintf(expected, sizeof expected, "%#20" PRIxPTR, address);
        gives(expected, "%20p", WORDS(address), (void *)address);
    }
}

static void several_conversions_share_a_payload(void **) {
    const long double third = 1.0L / 3;
    agrees("%s=%d %.*s %Lf %-*s|%u %c%c",
           WORDS(AT("a"), -1, 2, AT("xyz"), AT(&third), 4, AT("b"), 7, 0xc3, 0xa9), "a", -1, 2,
           "xyz", third, 4, "b", 7U, 0xc3, 0xa9);
    agrees("", NO_WORDS);
    agrees("no arguments, but longer than a block or two of the literal's bytes: 100%%\n",
           NO_WORDS);
}

static void a_string_is_read_only_to_its_precision(void **) {
    char *text = lmsg_allocate(3);
    memset(text, 'x', 3);
    gives("xxx xx", "%.*s %.2s", WORDS(3, AT(text), AT(text)), 3, text, text);
    lmsg_free(text);
}

static void null_strings_say_so(void **) {
    gives("(null) (null) [  (null)] []", "%s %ls [%8s] [%.*s]", WORDS(0, 0, 0, 0, 0), nullptr,
          nullptr, nullptr, 0, nullptr);
}

static void wide_text_becomes_utf8(void **) {
    static const wchar_t TEXT[] = L"a\u00e9\U0001F600";
    static const wchar_t LONE[] = {0xD800, 'x', 0};
    gives("a\xc3\xa9\xf0\x9f\x98\x80|  a\xc3\xa9|\xe2\x82\xac|\xef\xbf\xbdx", "%ls|%5.6ls|%lc|%ls",
          WORDS(AT(TEXT), AT(TEXT), 0x20AC, AT(LONE)), TEXT, TEXT, 0x20AC, LONE);
}

static void unsupported_conversions_leave_a_marker(void **) {
    int untouched = 5;
    gives("[unsupported %n] [unsupported %m] 7", "%n %m %d", WORDS(AT(&untouched), 7), &untouched,
          7);
    assert_int_equal(untouched, 5);
    gives("[unsupported %2$s] [unsupported %1$*1$d]", "%2$s %1$*1$d", WORDS(1, AT("a")), 1, "a");
    gives("%y 1234567 0b101 %", "%y %'d %#b %", WORDS(1234567, 5), 1234567, 5);
}

static void too_few_arguments_are_never_followed(void **) {
    assert_string_equal(defer("%d %s %*d", WORDS(1, 2, 3)), "1 [unread %s] [missing %*d]");
    assert_string_equal(defer("%s", NO_WORDS), "[missing %s]");
    assert_string_equal(defer("%d", WORDS(1, 2)), "1");
}

static void long_messages_are_cut_with_their_lost_length(void **) {
    enum {
        LONG = LMSG_MESSAGE_LIMIT + 1000
    };
    char *text = lmsg_allocate(LONG + 1);
    for (size_t i = 0; i < LONG; i++) {
        text[i] = "\xe2\x82\xac"[i % 3];
    }
    for (int precision = LMSG_MESSAGE_LIMIT - 3; precision < LMSG_MESSAGE_LIMIT + 6; precision++) {
        agrees("%.*s%d", WORDS(precision, AT(text), 7), precision, text, 7);
    }
    agrees("%s and %9s and %-2000000s.", WORDS(AT(text), AT("short"), AT(text)), text, "short",
           text);
    agrees("%1050000s", WORDS(AT(text)), text);
    agrees("%1500000.1499990d|%01200000x", WORDS(-5, 255), -5, 255);
    const uint64_t tenth = word_of_double(0.1);
    agrees("%.1100000g %.1100000e", WORDS(tenth, tenth), 0.1, 0.1);
    agrees("%1300000.1200000f", WORDS(tenth), 0.1);
    lmsg_free(text);
}

static void a_huge_width_takes_little_memory(void **) {
    const uint64_t one = word_of_double(1);
    defer("%999999999d%.999999999f%*d", WORDS(1, one, INT32_MIN, 1));
    assert_in_range(deferred.capacity, 0, 8 * LMSG_MESSAGE_LIMIT);
    assert_string_equal(deferred.data + LMSG_MESSAGE_LIMIT - 1, "  [cut: 4146435072 more bytes]");
}

static int free_buffers(void **) {
    lmsg_buffer_free(&wanted);
    lmsg_buffer_free(&deferred);
    lmsg_buffer_free(&direct);
    lmsg_buffer_free(&scratch);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_integers_agree),
        cmocka_unit_test(random_doubles_agree),
        cmocka_unit_test(random_long_doubles_agree),
        cmocka_unit_test(random_strings_and_characters_agree),
        cmocka_unit_test(pointers_look_alike_everywhere),
        cmocka_unit_test(several_conversions_share_a_payload),
        cmocka_unit_test(a_string_is_read_only_to_its_precision),
        cmocka_unit_test(null_strings_say_so),
        cmocka_unit_test(wide_text_becomes_utf8),
        cmocka_unit_test(unsupported_conversions_leave_a_marker),
        cmocka_unit_test(too_few_arguments_are_never_followed),
        cmocka_unit_test(long_messages_are_cut_with_their_lost_length),
        cmocka_unit_test(a_huge_width_takes_little_memory),
    };
    return cmocka_run_group_tests(tests, nullptr, free_buffers);
}
