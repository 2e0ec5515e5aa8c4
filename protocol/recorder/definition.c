/* Definitions as bytes: kind, level, then four texts, each behind its 32-bit length. */
#include "recorder/definition.h"

#include "base/bounds.h"
#include "base/level.h"

static void put_text(lmsg_buffer *out, lmsg_slice text, size_t limit) {
    const uint32_t length = (uint32_t)LMSG_MIN(text.length, limit);
    lmsg_buffer_append(out, &length, sizeof length);
    lmsg_buffer_append(out, text.data, length);
}

void lmsg_definition_encode(const lmsg_definition *definition, lmsg_buffer *out) {
    lmsg_buffer_append_char(out, (char)definition->kind);
    lmsg_buffer_append_char(out, (char)definition->level);
    put_text(out, definition->channel, LMSG_LABEL_LIMIT);
    put_text(out, definition->type, LMSG_LABEL_LIMIT);
    put_text(out, definition->source, LMSG_LABEL_LIMIT);
    put_text(out, definition->detail, UINT32_MAX);
}

static bool take_text(lmsg_slice *bytes, lmsg_slice *text, size_t limit) {
    uint32_t length;
    if (bytes->length < sizeof length) {
        return false;
    }
    memcpy(&length, bytes->data, sizeof length);
    *bytes = lmsg_slice_after(*bytes, sizeof length);
    *text = lmsg_slice_first(*bytes, length);
    *bytes = lmsg_slice_after(*bytes, length);
    return text->length == length && length <= limit;
}

bool lmsg_definition_decode(lmsg_slice *bytes, lmsg_definition *definition) {
    if (bytes->length < 2 || (uint8_t)bytes->data[0] >= LMSG_SITE_KIND_COUNT ||
        (uint8_t)bytes->data[1] >= LMSG_LEVEL_COUNT) {
        return false;
    }
    definition->kind = (lmsg_site_kind)bytes->data[0];
    definition->level = (uint8_t)bytes->data[1];
    *bytes = lmsg_slice_after(*bytes, 2);
    return take_text(bytes, &definition->channel, LMSG_LABEL_LIMIT) &&
           take_text(bytes, &definition->type, LMSG_LABEL_LIMIT) &&
           take_text(bytes, &definition->source, LMSG_LABEL_LIMIT) &&
           take_text(bytes, &definition->detail, UINT32_MAX);
}
