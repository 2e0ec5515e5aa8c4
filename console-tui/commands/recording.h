/* The typed messages of a log file that `replay` sends. */
#ifndef MSGCON_COMMANDS_RECORDING_H
#define MSGCON_COMMANDS_RECORDING_H

#include "files/reader.h"
#include "filter/filter.h"
#include "wire/json.h"

typedef struct recorded_message {
    uint64_t frame;
    uint64_t seq;
    size_t offset; /* of its `send` line in the recording's text */
    size_t length;
} recorded_message;

/* Start with it zeroed. */
typedef struct recording {
    recorded_message *messages; /* by frame, and within one as in the file */
    size_t count;
    size_t capacity;
    lmsg_buffer text;
    uint64_t missing; /* records that the file says it lacks */
} recording;

/* Takes the records of the game's types that match `chosen`, or if that is null, of its input
 * types. `description` is the game's. On failure appends the cause to `error`. */
bool recording_read(recording *self, file_reader *reader, filter *chosen, lmsg_json description,
                    lmsg_buffer *error);

void recording_free(recording *self);

#endif
