/* Splitting record lines into columns, and typed bodies into fields. */
#include "wire/record.h"

#include "base/level.h"
#include "text/plain.h"
#include "wire/scan.h"

enum {
    TABS_AFTER_TIME = 7,
    SEQ_OFFSET = LMSG_TIME_LENGTH + 1,
};

/* Reads the digits in [start, end). The time column lies before them, so the eight bytes that end
 * there can always be loaded, and then all digits are checked and summed at once. */
static LMSG_ALWAYS_INLINE bool read_number(const char *start, const char *end, uint64_t *number) {
    const size_t length = (size_t)(end - start);
    if (LMSG_UNLIKELY(length - 1 >= sizeof(uint64_t))) {
        return lmsg_slice_to_u64((lmsg_slice){start, length}, number);
    }
    uint64_t digits;
    memcpy(&digits, end - sizeof digits, sizeof digits);
    digits = (digits ^ UINT64_C(0x3030303030303030)) & (UINT64_MAX << (64 - 8 * length));
    const uint64_t above_nine =
        (digits | (digits + UINT64_C(0x7676767676767676))) & UINT64_C(0x8080808080808080);
    digits = (digits * 10 + (digits >> 8)) & UINT64_C(0x00ff00ff00ff00ff);
    digits = (digits * 100 + (digits >> 16)) & UINT64_C(0x0000ffff0000ffff);
    *number = (digits * 10000 + (digits >> 32)) & UINT32_MAX;
    return above_nine == 0;
}

static LMSG_ALWAYS_INLINE lmsg_slice between(const char *tab, const char *next_tab) {
    return (lmsg_slice){tab + 1, (size_t)(next_tab - tab - 1)};
}

/* Finds the tabs that end the columns from seq to source. `readable` may lie past the line's end.
 */
static LMSG_ALWAYS_INLINE bool find_tabs(const char *at, const char *end, const char *readable,
                                         const char **tabs) {
    uint64_t mask = readable - at >= LMSG_WINDOW_SIZE ? lmsg_window_find(at, '\t') : 0;
    const char *from = at;
#pragma GCC unroll 7
    for (size_t i = 0; i < TABS_AFTER_TIME; i++) {
        if (LMSG_LIKELY(mask)) {
            tabs[i] = at + lmsg_mask_first(mask);
            mask &= mask - 1;
        } else if (from >= end || !(tabs[i] = memchr(from, '\t', (size_t)(end - from)))) {
            return false;
        }
        from = tabs[i] + 1;
    }
    return from <= end;
}

bool lmsg_record_take(lmsg_slice *block, lmsg_record *record) {
    const char *const start = block->data;
    const char *const readable = start + block->length;
    const char *end = block->length > 0 ? memchr(start, '\n', block->length) : nullptr;
    const char *const next = end ? end + 1 : readable;
    end = end ? end : readable;
    end -= end > start && end[-1] == '\r';
    *block = (lmsg_slice){next, (size_t)(readable - next)};
    record->line = (lmsg_slice){start, (size_t)(end - start)};

    const char *tabs[TABS_AFTER_TIME];
    if (record->line.length <= SEQ_OFFSET || (uint8_t)(start[0] - '0') > 9 ||
        start[LMSG_TIME_LENGTH] != '\t' || !find_tabs(start + SEQ_OFFSET, end, readable, tabs)) {
        return false;
    }
    record->time = (lmsg_slice){start, LMSG_TIME_LENGTH};
    record->thread = between(tabs[1], tabs[2]);
    record->level = (uint8_t)(tabs[2][1] - '0');
    record->channel = between(tabs[3], tabs[4]);
    record->type = between(tabs[4], tabs[5]);
    record->source = between(tabs[5], tabs[6]);
    record->body = between(tabs[6], end);
    return tabs[3] == tabs[2] + 2 && record->level < LMSG_LEVEL_COUNT &&
           read_number(start + SEQ_OFFSET, tabs[0], &record->seq) &&
           read_number(tabs[0] + 1, tabs[1], &record->frame);
}

/* The length of a quoted value's inside, or SIZE_MAX if its quote is never closed. */
static size_t quoted_length(lmsg_slice inside) {
    for (size_t i = 0; (i += lmsg_unquoted_length(lmsg_slice_after(inside, i))) < inside.length;
         i += inside.data[i] == '\\' ? 2 : 1) {
        if (inside.data[i] == '"') {
            return i;
        }
    }
    return SIZE_MAX;
}

bool lmsg_record_take_field(lmsg_slice *body, lmsg_record_field *field) {
    const char *const text = body->data;
    size_t at = 0;
    while (at < body->length && text[at] != '=' && text[at] != ' ' && text[at] != '"') {
        at++;
    }
    if (at == 0 || at == body->length || text[at] != '=') {
        return false;
    }
    field->name = (lmsg_slice){text, at++};
    field->quoted = at < body->length && text[at] == '"';
    field->value = lmsg_slice_after(*body, at + field->quoted);
    if (field->quoted) {
        field->value.length = quoted_length(field->value);
        if (field->value.length == SIZE_MAX) {
            return false;
        }
        at += field->value.length + 2;
    } else {
        const size_t value_start = at;
        while (at < body->length && text[at] != ' ') {
            at++;
        }
        field->value.length = at - value_start;
    }
    *body = lmsg_slice_after(*body, at + (at < body->length && text[at] == ' '));
    return true;
}

bool lmsg_record_find_field(const lmsg_record *record, lmsg_slice name, lmsg_record_field *field) {
    if (lmsg_record_is_log(record)) {
        return false;
    }
    for (lmsg_slice rest = record->body; lmsg_record_take_field(&rest, field);) {
        if (lmsg_slice_equals_blind(field->name, name)) {
            return true;
        }
    }
    return false;
}
