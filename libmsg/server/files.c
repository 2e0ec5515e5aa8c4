/* The server's files, on every system. */
#include "server/files.h"

char *lmsg_path_absolute(lmsg_slice path, const char *suffix) {
    lmsg_buffer given = {};
    lmsg_buffer absolute = {};
    lmsg_buffer_printf(&given, "%.*s%s", LMSG_SLICE_ARGUMENTS(path), suffix);
    lmsg_path_append_absolute(&absolute, lmsg_buffer_text(&given));
    lmsg_buffer_text(&absolute);
    if (given.failed || absolute.failed) {
        lmsg_buffer_free(&absolute);
    }
    lmsg_buffer_free(&given);
    return absolute.data;
}
