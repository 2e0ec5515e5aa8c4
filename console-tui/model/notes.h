/* The console's own lines. They are typed records on the channel `msgcon`, with one field `text`,
 * so they are stored, searched, saved and opened again like any other. */
#ifndef MSGCON_MODEL_NOTES_H
#define MSGCON_MODEL_NOTES_H

#include "base/buffer.h"
#include "wire/record.h"

typedef enum note_type {
    NOTE_NOTICE,
    NOTE_REPLY,
} note_type;

/* Levels by name, as the console uses them for its own lines and colours. */
enum {
    LEVEL_TRACE,
    LEVEL_DEBUG,
    LEVEL_INFO,
    LEVEL_WARN,
    LEVEL_ERROR,
    LEVEL_FATAL,
};

bool note_is(const lmsg_record *record, note_type type);

/* Appends a note's record line. */
void note_append(lmsg_buffer *out, note_type type, uint8_t level, lmsg_slice text, int64_t unix_us,
                 uint64_t frame);

#endif
