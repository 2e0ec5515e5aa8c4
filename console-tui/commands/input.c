/* Reading a small file whole. */
#include "commands/input.h"

#include "base/bounds.h"
#include "commands/status.h"

#include <errno.h>
#include <stdio.h>

enum {
    INPUT_LIMIT = 64 * LMSG_MIB,
    READ_SIZE = 64 * LMSG_KIB,
};

/* Null, or why it failed. */
static const char *read_all(FILE *file, lmsg_buffer *text) {
    while (!feof(file)) {
        char *room = lmsg_buffer_reserve(text, READ_SIZE);
        if (!room) {
            return strerror(ENOMEM);
        }
        text->length += fread(room, 1, READ_SIZE, file);
        if (ferror(file)) {
            return strerror(errno);
        }
        if (text->length > INPUT_LIMIT) {
            return "it is larger than the limit of 64 MiB";
        }
    }
    return nullptr;
}

bool input_read(const char *path, lmsg_buffer *text) {
    const bool is_standard = strcmp(path, "-") == 0;
    FILE *file = is_standard ? stdin : fopen(path, "rb");
    const char *fault = file ? read_all(file, text) : strerror(errno);
    if (fault) {
        status_note("cannot read %s: %s", path, fault);
    }
    if (file && !is_standard) {
        fclose(file);
    }
    return !fault;
}
