/* The user's files, on libuv's synchronous calls. */
#include "model/user_files.h"

#include "base/bounds.h"

#include <stdlib.h>
#include <uv.h>

enum {
    READ_SIZE = 64 * LMSG_KIB
};

static int finish(uv_fs_t *request, int result) {
    uv_fs_req_cleanup(request);
    return result;
}

static void append_home(lmsg_buffer *path) {
    char home[4096];
    size_t size = sizeof home;
    lmsg_buffer_append_text(path, uv_os_homedir(home, &size) == 0 ? home : ".");
}

void user_folder_path(user_folder which, lmsg_buffer *path) {
    static const struct {
        const char *variable;
        const char *fallback;
    } folders[] = {
        [FOLDER_CONFIG] = {"XDG_CONFIG_HOME", "/.config"},
        [FOLDER_STATE] = {"XDG_STATE_HOME", "/.local/state"},
        [FOLDER_CACHE] = {"XDG_CACHE_HOME", "/.cache"},
    };
    const char *chosen = getenv(folders[which].variable);
    if (chosen && *chosen) {
        lmsg_buffer_append_text(path, chosen);
    } else {
        append_home(path);
        lmsg_buffer_append_text(path, folders[which].fallback);
    }
    lmsg_buffer_append_text(path, "/msgcon");
}

void user_path_expand(lmsg_slice typed, lmsg_buffer *path) {
    if (lmsg_slice_starts_with(typed, LMSG_SLICE("~/"))) {
        append_home(path);
        typed = lmsg_slice_after(typed, 1);
    }
    lmsg_buffer_append_slice(path, typed);
}

void user_folders_make(const char *path) {
    lmsg_buffer folder = {};
    for (; *path; path++) {
        if (*path == '/' && folder.length > 0) {
            uv_fs_t request;
            finish(&request,
                   uv_fs_mkdir(nullptr, &request, lmsg_buffer_text(&folder), 0700, nullptr));
        }
        lmsg_buffer_append_char(&folder, *path);
    }
    lmsg_buffer_free(&folder);
}

int user_file_read(const char *path, size_t limit, lmsg_buffer *text) {
    uv_fs_t request;
    const int file =
        finish(&request, uv_fs_open(nullptr, &request, path, UV_FS_O_RDONLY, 0, nullptr));
    if (file < 0) {
        return file;
    }
    int result = 1;
    while (result > 0) {
        const uv_buf_t room = uv_buf_init(lmsg_buffer_reserve(text, READ_SIZE), READ_SIZE);
        result = room.base
                     ? finish(&request, uv_fs_read(nullptr, &request, file, &room, 1, -1, nullptr))
                     : UV_ENOMEM;
        text->length += result > 0 ? (size_t)result : 0;
        result = text->length > limit ? UV_EFBIG : result;
    }
    user_file_close(file);
    return result;
}

int user_file_create(const char *path) {
    uv_fs_t request;
    const int flags = UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_EXCL;
    return finish(&request, uv_fs_open(nullptr, &request, path, flags, 0600, nullptr));
}

int user_file_write(int file, lmsg_slice text) {
    while (text.length > 0) {
        uv_fs_t request;
        const uv_buf_t bytes = uv_buf_init((char *)(uintptr_t)text.data, (unsigned)text.length);
        const int done =
            finish(&request, uv_fs_write(nullptr, &request, file, &bytes, 1, -1, nullptr));
        if (done <= 0) {
            return done < 0 ? done : UV_EIO;
        }
        text = lmsg_slice_after(text, (size_t)done);
    }
    return 0;
}

int user_file_close(int file) {
    uv_fs_t request;
    return finish(&request, uv_fs_close(nullptr, &request, file, nullptr));
}

static int replace_with_draft(const char *path, const char *pattern, lmsg_slice text) {
    uv_fs_t draft;
    const int file = uv_fs_mkstemp(nullptr, &draft, pattern, nullptr);
    if (file < 0) {
        return finish(&draft, file);
    }
    const int written = user_file_write(file, text);
    const int closed = user_file_close(file);
    int error = written ? written : closed;
    uv_fs_t request;
    if (!error) {
        error = finish(&request, uv_fs_rename(nullptr, &request, draft.path, path, nullptr));
    }
    if (error) {
        finish(&request, uv_fs_unlink(nullptr, &request, draft.path, nullptr));
    }
    return finish(&draft, error);
}

int user_file_replace(const char *path, lmsg_slice text) {
    uv_fs_t resolved;
    if (uv_fs_realpath(nullptr, &resolved, path, nullptr) == 0) {
        path = resolved.ptr;
    } else {
        user_folders_make(path);
    }
    lmsg_buffer pattern = {};
    lmsg_buffer_printf(&pattern, "%s.XXXXXX", path);
    const int error = replace_with_draft(path, lmsg_buffer_text(&pattern), text);
    lmsg_buffer_free(&pattern);
    return finish(&resolved, error);
}
