/* Filters: the first line is one, and the rest are more lines for it to judge. Leaping through a
 * block and judging by an index must agree with matching each record. */
#include "fuzz.h"

#include "filter/filter.h"

static const char RECORDS[] =
    "2027-01-02T09:00:00.123456Z\t41\t7\tmain\t2\tai.path\tLog\tagent.c:88\tagent 3 Stuck\\t\\\\\n"
    "2027-01-02T09:00:00.123470Z\t42\t7\tio\t1\tcombat\tDamage\tcombat.c:31\t"
    "target=7 amount=12.5 cause=\"long fall\" at=1,2,3 level=lava\n";

static size_t count_matches(filter *chosen, lmsg_slice block) {
    size_t count = 0;
    while (block.length > 0) {
        lmsg_record record;
        if (!lmsg_record_take(&block, &record)) {
            continue;
        }
        const bool matches = filter_matches(chosen, &record);
        const filter_verdict verdict =
            filter_judge(chosen, &record, FILTER_NEEDS_LEVEL | FILTER_NEEDS_CHANNEL);
        REQUIRE(verdict != (matches ? FILTER_NO : FILTER_YES));
        count += matches;

        filter_span spans[4];
        const size_t span_count = filter_spans(chosen, record.body, spans, LMSG_COUNT_OF(spans));
        for (size_t i = 0; i < span_count; i++) {
            REQUIRE(spans[i].start < spans[i].end && spans[i].end <= record.body.length);
        }
    }
    return count;
}

static void check_block(filter *chosen, lmsg_slice block) {
    const size_t expected = count_matches(chosen, block);
    size_t count = 0;
    lmsg_record record;
    filter_found found;
    while ((found = filter_next(chosen, &block, &record)) != FILTER_END) {
        count += found == FILTER_MATCH;
    }
    REQUIRE(count == expected);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    lmsg_slice lines = input_of(data, size);
    const lmsg_slice text = lmsg_slice_split(&lines, '\n');
    filter_error error;
    filter *chosen = filter_parse(text, &error);
    if (chosen) {
        filter_set_game(chosen, LMSG_SLICE("server"));
        check_block(chosen, lmsg_slice_of(RECORDS));
        check_block(chosen, lines);
        filter_destroy(chosen);
    } else {
        lmsg_buffer message = {};
        REQUIRE(error.offset <= text.length && error.message[0] != '\0');
        filter_error_append(&error, text, &message);
        lmsg_buffer_free(&message);
    }
    return 0;
}
