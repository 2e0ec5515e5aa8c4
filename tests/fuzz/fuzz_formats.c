/* Formats and schemas. The first byte picks the kind of site, and '|' parts its detail from the
 * payload. Whether or not the two fit, the formatter gives one record line. */
#include "fuzz.h"

#include "base/allocate.h"
#include "format/formatter.h"
#include "text/escape.h"
#include "wire/record.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    lmsg_slice payload = lmsg_slice_after(input_of(data, size), 1);
    const lmsg_definition definition = {
        .kind = size > 0 ? data[0] % LMSG_SITE_KIND_COUNT : LMSG_SITE_PRINTF,
        .channel = LMSG_SLICE("fuzz"),
        .type = LMSG_SLICE("Log"),
        .source = LMSG_SLICE("-"),
        .detail = lmsg_slice_split(&payload, '|'),
    };
    lmsg_entry *entry = lmsg_allocate(sizeof *entry + payload.length);
    *entry = (lmsg_entry){.size = (uint32_t)(sizeof *entry + payload.length), .cut = size % 2};
    if (payload.length > 0) {
        memcpy(entry + 1, payload.data, payload.length);
    }

    lmsg_buffer line = {};
    lmsg_formatter *formatter = lmsg_formatter_create();
    REQUIRE(lmsg_formatter_learn(formatter, &definition));
    lmsg_formatter_set_timebase(formatter, &(lmsg_timebase){.ns_per_tick = 1});
    lmsg_formatter_write(formatter, (lmsg_entry_run){.first = entry}, &(uint64_t){1}, 0, &line);

    lmsg_slice rest = lmsg_buffer_slice(&line);
    lmsg_record record;
    REQUIRE(line.length <= LMSG_LINE_LIMIT && lmsg_utf8_length(rest) == line.length);
    REQUIRE(lmsg_record_take(&rest, &record) && rest.length == 0);
    lmsg_formatter_destroy(formatter);
    lmsg_buffer_free(&line);
    lmsg_free(entry);
    return 0;
}
