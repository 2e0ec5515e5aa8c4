/* A breadth-first search for a source file. */
#include "model/source_file.h"

#include "system/system.h"
#include "text/escape.h"

#include <sys/stat.h>
#include <uv.h>

bool source_file_parse(lmsg_slice column, lmsg_buffer *name, uint64_t *line) {
    size_t colon = column.length;
    while (colon > 0 && column.data[colon - 1] != ':') {
        colon--;
    }
    if (colon < 2 || !lmsg_slice_to_u64(lmsg_slice_after(column, colon), line)) {
        return false;
    }
    lmsg_unescape(name, lmsg_slice_first(column, colon - 1));
    return !name->failed && !memchr(name->data, 0, name->length);
}

static void join(lmsg_buffer *path, lmsg_slice folder, lmsg_slice name) {
    lmsg_buffer_clear(path);
    lmsg_buffer_append_slice(path, folder);
    lmsg_buffer_append_char(path, '/');
    lmsg_buffer_append_slice(path, name);
}

static bool is_regular_file(const char *path) {
    uv_fs_t request;
    const bool regular = uv_fs_stat(nullptr, &request, path, nullptr) == 0 &&
                         (request.statbuf.st_mode & S_IFMT) == S_IFREG;
    uv_fs_req_cleanup(&request);
    return regular;
}

static void add_folders_in(text_list *folders, lmsg_slice folder, lmsg_buffer *scratch) {
    uv_fs_t listing;
    uv_dirent_t entry;
    uv_fs_scandir(nullptr, &listing, folder.data, 0, nullptr);
    while (uv_fs_scandir_next(&listing, &entry) == 0) {
        if (entry.name[0] != '.' &&
            (entry.type == UV_DIRENT_DIR || entry.type == UV_DIRENT_UNKNOWN)) {
            join(scratch, folder, lmsg_slice_of(entry.name));
            texts_add(folders, lmsg_buffer_slice(scratch));
        }
    }
    uv_fs_req_cleanup(&listing);
}

bool source_file_find(text_list *folders, lmsg_slice name, uint64_t deadline, lmsg_buffer *path) {
    bool found = false;
    for (size_t i = 0; !found && i < folders->count && lmsg_clock_steady_ns() < deadline; i++) {
        add_folders_in(folders, folders->items[i], path);
        join(path, folders->items[i], name);
        found = is_regular_file(lmsg_buffer_text(path));
    }
    texts_free(folders);
    return found;
}
