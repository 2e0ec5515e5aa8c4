/* Which run-time formats become sites. */
#include "unit.h"

#include "log/formats.h"
#include "log/sites.h"

#include <stdio.h>

static const lmsg_site *text_site(const char *channel, uint8_t level) {
    return lmsg_site_register(&(lmsg_definition){
        .kind = LMSG_SITE_TEXT, .level = level, .channel = lmsg_slice_of(channel)});
}

static const lmsg_format *find_twice(const lmsg_site *site, const char *text) {
    lmsg_format_find(site, lmsg_slice_of(text));
    return lmsg_format_find(site, lmsg_slice_of(text));
}

static void a_format_seen_twice_has_a_site_for_each_channel_and_level(void **) {
    for (uint8_t i = 0; i < 4; i++) {
        char text[] = "agent %d of %s";
        const char *channel = i & 1 ? "ai" : "net";
        const lmsg_site *site = text_site(channel, i / 2);
        assert_null(lmsg_format_find(site, lmsg_slice_of(text)));
        const lmsg_format *format = lmsg_format_find(site, lmsg_slice_of(text));
        memset(text, '!', sizeof text);
        assert_ptr_equal(lmsg_format_find(site, LMSG_SLICE("agent %d of %s")), format);

        lmsg_definition definition = {};
        assert_true(format && lmsg_sites_get(format->site->id, &definition));
        assert_true(definition.kind == LMSG_SITE_PRINTF && definition.level == i / 2);
        assert_slice_equal(definition.channel, channel);
        assert_slice_equal(definition.detail, "agent %d of %s");
    }
}

static void one_that_is_too_long_or_takes_too_much_has_none(void **) {
    const lmsg_site *site = text_site("ai", 2);
    char text[300];
    snprintf(text, sizeof text, "%-256s", "%d");
    assert_non_null(find_twice(site, text));
    snprintf(text, sizeof text, "%-257s", "%d");
    assert_null(find_twice(site, text));
    assert_non_null(find_twice(site, "%*.*f %*.*f %*.*f %*.*f %*.*f %d"));
    assert_null(find_twice(site, "%*.*f %*.*f %*.*f %*.*f %*.*f %*d"));
}

static void formats_that_take_turns_all_get_sites(void **) {
    const lmsg_site *site = text_site("loop", 2);
    for (int round = 0; round < 2; round++) {
        int found = 0;
        for (int i = 0; i < 1000; i++) {
            char text[32];
            snprintf(text, sizeof text, "step %d took %%d ms", i);
            found += lmsg_format_find(site, lmsg_slice_of(text)) != nullptr;
        }
        assert_int_equal(found, round * 1000);
    }
}

static void find_many(void *user) {
    const lmsg_site *site = text_site("ai", 2);
    for (int i = 0; i < 20000; i++) {
        char text[32];
        snprintf(text, sizeof text, "frame %d: %%s", i);
        const lmsg_format *format = find_twice(site, text);
        *(bool *)user &= !format || lmsg_slice_is(format->text, text);
    }
}

static void formats_without_end_fill_no_more_than_the_limit(void **) {
    bool right[] = {true, true};
    const uint32_t first = text_site("before", 2)->id;
    lmsg_thread *thread = lmsg_thread_start(find_many, &right[0]);
    find_many(&right[1]);
    lmsg_thread_join(thread);
    assert_true(right[0] && right[1]);
    assert_in_range(text_site("after", 2)->id - first, 2000, 4096);
    assert_non_null(lmsg_format_find(text_site("ai", 0), LMSG_SLICE("agent %d of %s")));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_format_seen_twice_has_a_site_for_each_channel_and_level),
        cmocka_unit_test(one_that_is_too_long_or_takes_too_much_has_none),
        cmocka_unit_test(formats_that_take_turns_all_get_sites),
        cmocka_unit_test(formats_without_end_fill_no_more_than_the_limit),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
