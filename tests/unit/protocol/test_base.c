/* Slices, buffers, the map, levels, suggestions and the allocator. */
#include "unit.h"

#include "base/allocate.h"
#include "base/copy.h"
#include "base/level.h"
#include "base/map.h"
#include "base/suggest.h"

#include <stdio.h>
#include <stdlib.h>

static void a_dotted_name_lies_within_its_parents_only(void **) {
    assert_true(lmsg_slice_is_within(LMSG_SLICE("ai.path"), LMSG_SLICE("AI")));
    assert_true(lmsg_slice_is_within(LMSG_SLICE("ai"), LMSG_SLICE("ai")));
    assert_false(lmsg_slice_is_within(LMSG_SLICE("aim"), LMSG_SLICE("ai")));
    assert_false(lmsg_slice_is_within(LMSG_SLICE("ai"), LMSG_SLICE("ai.path")));
}

static void numbers_are_read_up_to_64_bits(void **) {
    uint64_t number = 0;
    assert_true(lmsg_slice_to_u64(LMSG_SLICE("18446744073709551615"), &number));
    assert_true(number == UINT64_MAX);
    const char *const bad[] = {"",  "18446744073709551616", "99999999999999999999", "-1", "1 ",
                               "1x"};
    for (size_t i = 0; i < LMSG_COUNT_OF(bad); i++) {
        assert_false(lmsg_slice_to_u64(lmsg_slice_of(bad[i]), &number));
    }
}

static void a_level_is_a_number_or_a_name_in_any_case(void **) {
    uint8_t level = 0;
    assert_true(lmsg_level_parse(LMSG_SLICE("WaRn"), &level) && level == 3);
    assert_true(lmsg_level_parse(LMSG_SLICE("5"), &level) && level == 5);
    assert_false(lmsg_level_parse(LMSG_SLICE("6"), &level));
    assert_false(lmsg_level_parse(LMSG_SLICE(""), &level));
}

static void printf_fits_at_every_length(void **) {
    for (int width = 1; width < 300; width++) {
        lmsg_buffer buffer = {};
        lmsg_buffer_append_char(&buffer, '<');
        lmsg_buffer_printf(&buffer, "%*d", width, 7);
        assert_int_equal(strlen(lmsg_buffer_text(&buffer)), 1 + width);
        assert_int_equal(buffer.data[width], '7');
        lmsg_buffer_free(&buffer);
    }
}

static void a_buffer_leaves_borrowed_bytes_once_they_are_too_few(void **) {
    for (int width = 1; width < 40; width++) {
        char bytes[] = "....................#";
        lmsg_buffer buffer = lmsg_buffer_within(bytes, 20);
        lmsg_buffer_append_char(&buffer, '<');
        lmsg_buffer_printf(&buffer, "%*d", width, 7);
        assert_int_equal(strlen(lmsg_buffer_text(&buffer)), 1 + width);
        assert_true(buffer.data[0] == '<' && buffer.data[width] == '7' && bytes[20] == '#');
        assert_int_equal(buffer.data == bytes, 1 + width < 20);
        lmsg_buffer_free(&buffer);
    }
}

static void a_short_copy_touches_only_its_own_bytes(void **) {
    for (size_t length = 0; length < 100; length++) {
        char *from = lmsg_allocate(length + !length); /* so that a sanitizer sees a read past it */
        char to[128] = {};
        char expected[128] = {};
        for (size_t i = 0; i < length; i++) {
            expected[8 + i] = from[i] = (char)(i + 1);
        }
        assert_ptr_equal(lmsg_copy_few(to + 8, from, length), to + 8 + length);
        assert_memory_equal(to, expected, sizeof to);
        lmsg_free(from);
    }
}

static void every_byte_and_the_length_reach_the_hash(void **) {
    char bytes[100] = {};
    for (size_t length = 1; length <= sizeof bytes; length++) {
        const lmsg_slice text = {bytes, length};
        const uint64_t plain = lmsg_hash(text);
        assert_int_not_equal(plain >> 32, lmsg_hash(lmsg_slice_first(text, length - 1)) >> 32);
        for (size_t bit = 0; bit < 8 * length; bit++) {
            bytes[bit / 8] = (char)(1 << bit % 8);
            assert_int_not_equal((uint32_t)lmsg_hash(text), (uint32_t)plain);
            bytes[bit / 8] = 0;
        }
    }
}

static void the_map_agrees_with_an_array(void **) {
    enum {
        KEYS = 300
    };
    static char keys[KEYS][24];
    bool present[KEYS] = {false};
    lmsg_map map = {.blind = true};
    uint64_t seed = 1;
    for (int step = 0; step < 20000; step++) {
        const uint32_t i = random_below(&seed, KEYS);
        char shouted[24];
        snprintf(keys[i], sizeof keys[i], "some.key%u", i);
        snprintf(shouted, sizeof shouted, "SOME.KEY%u", i);
        assert_ptr_equal(lmsg_map_get(&map, lmsg_slice_of(shouted)),
                         present[i] ? keys[i] : nullptr);
        present[i] = random_below(&seed, 2);
        if (present[i]) {
            assert_true(lmsg_map_put(&map, lmsg_slice_of(keys[i]), keys[i]));
        } else {
            lmsg_map_remove(&map, lmsg_slice_of(shouted));
        }
    }
    size_t visited = 0;
    for (size_t position = 0; lmsg_map_next(&map, &position);) {
        visited++;
    }
    assert_int_equal(visited, map.count);
    lmsg_map_free(&map);
}

static lmsg_slice nearest(const char *typed) {
    const char *const names[] = {"echo", "help", "physics.gravity", "set", "send"};
    lmsg_suggestion suggestion = {.typed = lmsg_slice_of(typed)};
    for (size_t i = 0; i < LMSG_COUNT_OF(names); i++) {
        lmsg_suggestion_consider(&suggestion, lmsg_slice_of(names[i]));
    }
    return suggestion.best;
}

static void only_near_names_are_suggested(void **) {
    assert_slice_equal(nearest("ehco"), "echo");
    assert_slice_equal(nearest("physics.gravty"), "physics.gravity");
    assert_slice_equal(nearest("gravity"), "physics.gravity");
    assert_slice_equal(nearest("teleport"), "");
}

/* Whether at most `edits` edits turn one text into the other, by trying them all. */
static bool is_within(const char *a, const char *b, size_t edits) {
    if (!*a || !*b) {
        return strlen(a) + strlen(b) <= edits;
    }
    if (*a == *b) {
        return is_within(a + 1, b + 1, edits);
    }
    return edits > 0 && (is_within(a + 1, b, edits - 1) || is_within(a, b + 1, edits - 1) ||
                         is_within(a + 1, b + 1, edits - 1) ||
                         (a[0] == b[1] && a[1] == b[0] && is_within(a + 2, b + 2, edits - 1)));
}

static void the_nearest_of_many_names_is_suggested(void **) {
    uint64_t seed = 3;
    for (int round = 0; round < 5000; round++) {
        char names[9][16] = {};
        const size_t length = 1 + random_below(&seed, 11);
        for (size_t i = 0; i < LMSG_COUNT_OF(names); i++) {
            for (size_t left = length + random_below(&seed, 4); left > 0; left--) {
                names[i][left - 1] = (char)('a' + random_below(&seed, 3));
            }
        }
        lmsg_suggestion suggestion = {.typed = lmsg_slice_of(names[0])};
        const size_t allowed = 1 + suggestion.typed.length / 5;
        const char *best = nullptr;
        size_t least = allowed;
        for (size_t i = 1; i < LMSG_COUNT_OF(names); i++) {
            lmsg_suggestion_consider(&suggestion, lmsg_slice_of(names[i]));
            for (size_t edits = 0; edits <= least; edits++) {
                if (is_within(names[0], names[i], edits) &&
                    (!best || edits < least || strcmp(names[i], best) < 0)) {
                    best = names[i];
                    least = edits;
                }
            }
        }
        if (best) {
            assert_slice_equal(suggestion.best, best);
        } else {
            assert_true(suggestion.best.length == 0 || suggestion.distance > allowed);
        }
    }
}

static void *counting_resize(void *block, size_t old_size, size_t new_size, void *user) {
    *(size_t *)user += new_size - old_size;
    if (new_size == 0) {
        free(block);
        return nullptr;
    }
    return realloc(block, new_size);
}

static void a_block_returns_to_the_allocator_that_made_it(void **) {
    static size_t held;
    void *earlier = lmsg_allocate(10);
    lmsg_allocate_with(counting_resize, &held);
    void *later = lmsg_reallocate(lmsg_allocate(10), 1000);
    lmsg_free(earlier);
    assert_in_range(held, 1000, 1100);
    lmsg_allocate_with(nullptr, nullptr);
    lmsg_free(later);
    assert_int_equal(held, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_dotted_name_lies_within_its_parents_only),
        cmocka_unit_test(numbers_are_read_up_to_64_bits),
        cmocka_unit_test(a_level_is_a_number_or_a_name_in_any_case),
        cmocka_unit_test(printf_fits_at_every_length),
        cmocka_unit_test(a_buffer_leaves_borrowed_bytes_once_they_are_too_few),
        cmocka_unit_test(a_short_copy_touches_only_its_own_bytes),
        cmocka_unit_test(every_byte_and_the_length_reach_the_hash),
        cmocka_unit_test(the_map_agrees_with_an_array),
        cmocka_unit_test(only_near_names_are_suggested),
        cmocka_unit_test(the_nearest_of_many_names_is_suggested),
        cmocka_unit_test(a_block_returns_to_the_allocator_that_made_it),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
