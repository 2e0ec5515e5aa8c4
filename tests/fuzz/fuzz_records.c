/* Record lines and their escapes: any line is a record or is not, and none prints as a control. */
#include "fuzz.h"

#include "base/level.h"
#include "print/print.h"
#include "text/escape.h"

static void check_escaping(lmsg_slice text) {
    lmsg_buffer escaped = {};
    lmsg_buffer again = {};
    lmsg_escape(&escaped, text);
    REQUIRE(lmsg_utf8_length(lmsg_buffer_slice(&escaped)) == escaped.length);
    lmsg_unescape(&again, lmsg_buffer_slice(&escaped));
    REQUIRE(lmsg_slice_equals(lmsg_buffer_slice(&again), text));
    lmsg_unescape(&again, text);
    lmsg_buffer_free(&again);
    lmsg_buffer_free(&escaped);
}

static void check_record(const lmsg_record *record) {
    int64_t unix_us;
    REQUIRE(record->level < LMSG_LEVEL_COUNT && record->time.length == LMSG_TIME_LENGTH);
    lmsg_record_time(record->time, &unix_us);

    lmsg_record_field field;
    for (lmsg_slice body = record->body; lmsg_record_take_field(&body, &field);) {
        REQUIRE(field.value.data + field.value.length <= record->body.data + record->body.length);
    }
    lmsg_record_find_field(record, LMSG_SLICE("amount"), &field);

    lmsg_buffer text = {};
    print_record_text(&text, record);
    REQUIRE(lmsg_utf8_length(lmsg_buffer_slice(&text)) == text.length);
    for (size_t i = 0; i < text.length; i++) {
        const uint8_t byte = (uint8_t)text.data[i];
        REQUIRE((byte >= ' ' && byte != 0x7F) || byte == '\n' || byte == '\t');
    }
    lmsg_buffer_free(&text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    check_escaping(input_of(data, size));
    for (lmsg_slice block = input_of(data, size); block.length > 0;) {
        const size_t before = block.length;
        lmsg_record record;
        if (lmsg_record_take(&block, &record)) {
            check_record(&record);
        }
        REQUIRE(block.length + record.line.length <= before && block.length < before);
        REQUIRE(memchr(record.line.data, '\n', record.line.length) == nullptr);
    }
    return 0;
}
