/* Logs through the real macros, as C or as C++. Each line of its output is what the next record's
 * body must be. With an argument, it first takes its locale from the environment. */
#include <limits.h>
#include <lmsg.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>

#define GIVES(expected, ...)            \
    do {                                \
        puts(expected);                 \
        LMSG_INFO("case", __VA_ARGS__); \
    } while (0)

#define BOTH_GIVE(expected, ...)      \
    do {                              \
        GIVES(expected, __VA_ARGS__); \
        puts(expected);               \
        log_at_run_time(__VA_ARGS__); \
    } while (0)

static void log_at_run_time(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    lmsg_vwrite(LMSG_LEVEL_INFO, "case", format, arguments);
    va_end(arguments);
}

static void log_counts(void) {
    BOTH_GIVE("100% plain", "100%% plain");
    BOTH_GIVE("1 2 3.0 four 5 6 7.0 eight 9 10 11.0 twelve d e 15.0 sixteen",
              "%d %u %.1f %s %ld %zu %.1Lf %s %lld %hhu %.1f %s %x %c %.1Lf %s", 1, 2U, 3.0F,
              "four", 5L, (size_t)6, 7.0L, "eight", 9LL, (unsigned char)10, 11.0, "twelve", 13, 'e',
              15.0L, "sixteen");
    int evaluated = 0;
    GIVES("1", "%d", ++evaluated);
    BOTH_GIVE("1", "%d", evaluated);
    puts("1234567890123456 x");
    log_at_run_time("%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d %s", 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4,
                    5, 6, "x");
}

/* Each ends in a string, which would be read from a wrong argument if one before were not taken. */
static void log_what_c23_added(void) {
    BOTH_GIVE("101 0b101 (nil) end", "%b %#b %p %s", 5U, 5U, nullptr, "end");
    // NOLINTBEGIN(clang-diagnostic-format*): clang does not know these lengths
    BOTH_GIVE("-1 65535 -3 ffffffffffffffff end", "%w8d %w16u %w32d %w64x %s", (int8_t)-1,
              (uint16_t)-1, (int32_t)-3, UINT64_MAX, "end");
    BOTH_GIVE("-1 -2 -3 -9223372036854775808 end", "%wf8d %wf16d %wf32d %wf64d %s", (int_fast8_t)-1,
              (int_fast16_t)-2, (int_fast32_t)-3, INT_FAST64_MIN, "end");
    // NOLINTEND(clang-diagnostic-format*)
}

static void log_numbers(void) {
    enum colour {
        RED,
        GREEN
    };
    const struct {
        signed int small : 3;
        unsigned int flag : 1;
    } bits = {-2, 1};
    BOTH_GIVE("-2 1 1 1", "%d %d %d %d", bits.small, bits.flag, GREEN, true);
    BOTH_GIVE("-9223372036854775808 18446744073709551615 ffffffff -1", "%lld %llu %x %hd",
              LLONG_MIN, ULLONG_MAX, -1, (short)-1);
    BOTH_GIVE("0.333333333333333 1.5e+00 0x1.8p+0 2. 1e+100", "%.15Lf %.1Le %a %#.0f %g", 1.0L / 3,
              1.5L, 1.5, 2.5, 1e100);
    BOTH_GIVE("[-0001.50] [  inf] [-0] [7    ]", "[%0*.*f] [%05f] [%g] [%*d]", 8, 2, -1.5,
              (double)INFINITY, -0.0, -5, 7);
    BOTH_GIVE("1.5 0x1.8p+0 text", "%.1f %a %s", 1.5, 1.5, "text");
}

static void log_strings(void) {
    char *unterminated = (char *)malloc(3);
    memset(unterminated, 'x', 3);
    BOTH_GIVE("xxx", "%.*s", 3, unterminated);
    free(unterminated);

    char *volatile wild = (char *)(uintptr_t)0x10;
    BOTH_GIVE("0x10", "%p", wild); // NOLINT(clang-diagnostic-format-pedantic): the case itself
    const char *volatile null = nullptr;
    BOTH_GIVE("(null)", "%s", null);

    char reused[] = "before";
    BOTH_GIVE("before", "%s", reused);
    memset(reused, '!', sizeof reused - 1);

    BOTH_GIVE("\\xc37\\xa9", "\xc3%d\xa9", 7);
    BOTH_GIVE("caf\xc3\xa9 \xe2\x82\xac", "%ls %lc", L"caf\u00e9", (wint_t)0x20AC);
    BOTH_GIVE("a\\tb\\\\ \\x1b\\xff\\n", "a\t%s %c%c\n", "b\\", 27, 255);
}

int main(int count, [[maybe_unused]] char **words) {
    if (count > 1 && (!setlocale(LC_ALL, "") || strcmp(localeconv()->decimal_point, ".") == 0)) {
        return 2;
    }
    if (lmsg_start(nullptr) != 0) {
        return 1;
    }
    for (int round = 0; round < 3; round++) { /* a site's first calls take other paths */
        log_counts();
        log_numbers();
        log_what_c23_added();
        log_strings();
    }
    lmsg_stop();
    return 0;
}
