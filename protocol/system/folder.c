/* Which folder is the runtime folder. */
#include "system/folder.h"

#include <errno.h>

int lmsg_runtime_folder(const char *chosen, bool create, lmsg_buffer *path, lmsg_buffer *error) {
    const size_t start = path->length;
    lmsg_buffer storage = {};
    chosen = chosen && *chosen ? chosen : lmsg_environment("LMSG_DIR", &storage);
    if (chosen) {
        lmsg_folder_append_chosen(path, chosen);
    } else {
        lmsg_folder_append_default(path);
    }
    const bool failed = path->failed || storage.failed;
    lmsg_buffer_free(&storage);
    if (failed) {
        lmsg_buffer_append_text(error, "out of memory");
        return ENOMEM;
    }
    const char *folder = lmsg_buffer_text(path) + start;
    const char *cause = nullptr;
    const int result = lmsg_folder_check(folder, create, &cause);
    if (result != 0) {
        lmsg_buffer_printf(error, "cannot use the runtime folder %s: %s", folder, cause);
    }
    return result;
}
