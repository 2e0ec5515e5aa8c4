/* Notes as records. */
#include "model/notes.h"

#include "base/bounds.h"
#include "text/escape.h"

static const char *const type_names[] = {[NOTE_NOTICE] = "Notice", [NOTE_REPLY] = "Reply"};

bool note_is(const lmsg_record *record, note_type type) {
    return lmsg_slice_is(record->channel, "msgcon") &&
           lmsg_slice_is(record->type, type_names[type]);
}

void note_append(lmsg_buffer *out, note_type type, uint8_t level, lmsg_slice text, int64_t unix_us,
                 uint64_t frame) {
    lmsg_buffer body = {};
    lmsg_buffer_append_text(&body, "text=");
    lmsg_escape_quoted(&body, lmsg_utf8_first(text, LMSG_MESSAGE_LIMIT));
    const lmsg_record record = {.frame = frame,
                                .thread = LMSG_SLICE("-"),
                                .level = level,
                                .channel = LMSG_SLICE("msgcon"),
                                .type = lmsg_slice_of(type_names[type]),
                                .source = LMSG_SLICE("-"),
                                .body = lmsg_buffer_slice(&body)};
    lmsg_record_append(out, &record, unix_us);
    lmsg_buffer_free(&body);
}
