/* Creating, renaming and writing log files. Older files are PATH.1, PATH.2 and so on, the highest
 * number being the newest, so that no file is ever renamed twice. */
#include "server/log_target.h"

#include "base/allocate.h"
#include "platform/platform.h"
#include "server/files.h"
#include "server/link.h"

#include <errno.h>

enum {
    NUMBER_LIMIT = 1000000, /* a longer suffix, such as a date, is somebody else's */
    OPEN_ATTEMPTS = 8,      /* games that start together may race for the name */
    PIPE_PIECE = 4096, /* a slow pipe shows progress, and lines do not mix with other writers' */
};

typedef struct number_search {
    lmsg_slice name;
    uint64_t highest;
} number_search;

static void consider_entry(const char *entry, void *user) {
    number_search *search = user;
    const lmsg_slice suffix = lmsg_slice_after(lmsg_slice_of(entry), search->name.length);
    uint64_t number;
    if (lmsg_slice_starts_with(lmsg_slice_of(entry), search->name) &&
        lmsg_slice_starts_with(suffix, LMSG_SLICE(".")) &&
        lmsg_slice_to_u64(lmsg_slice_after(suffix, 1), &number) && number < NUMBER_LIMIT) {
        search->highest = LMSG_MAX(search->highest, number);
    }
}

static uint64_t highest_number(const char *path) {
    const char *separator = strrchr(path, '/');
    const char *name = separator ? separator + 1 : path;
    char *folder = lmsg_slice_copy((lmsg_slice){path, (size_t)(name - path)});
    number_search search = {lmsg_slice_of(name), 0};
    if (folder) {
        lmsg_folder_each(folder, consider_entry, &search);
    }
    lmsg_free(folder);
    return search.highest;
}

/* PATH.N, kept in `name`, or null. */
static const char *numbered(const lmsg_log_target *target, uint64_t number, lmsg_buffer *name) {
    lmsg_buffer_clear(name);
    lmsg_buffer_printf(name, "%s.%llu", target->path, (unsigned long long)number);
    return name->failed ? nullptr : lmsg_buffer_text(name);
}

static int set_aside(lmsg_log_target *target) {
    lmsg_buffer name = {};
    uint64_t number = target->last_number ? target->last_number : highest_number(target->path);
    int error = EEXIST;
    while (error == EEXIST) {
        const char *older = numbered(target, ++number, &name);
        error = older ? lmsg_file_rename(target->path, older, false) : ENOMEM;
    }
    if (error == 0) {
        target->last_number = number;
    }
    if (error == 0 && target->rotate_bytes != 0 && target->rotate_keep != 0) {
        while (number > target->rotate_keep &&
               numbered(target, number-- - target->rotate_keep, &name) &&
               lmsg_file_remove(name.data) == 0) {
        }
    }
    lmsg_buffer_free(&name);
    return error;
}

int lmsg_log_target_open(lmsg_log_target *target) {
    target->size = 0;
    target->is_regular = false;
    for (int attempt = 0; attempt < OPEN_ATTEMPTS; attempt++) {
        lmsg_file created;
        int error = lmsg_file_create(target->path, &created);
        if (error == 0) {
            target->is_regular = true;
            target->file = lmsg_descriptor_adopt(created);
            return target->file == LMSG_NO_FILE ? EMFILE : 0;
        }
        if (error != EEXIST) {
            return error;
        }
        error = lmsg_file_open_special(target->path, &target->file);
        const bool is_older_log = error == EEXIST;
        error = is_older_log ? set_aside(target) : error;
        if (error != ENOENT && (error != 0 || !is_older_log)) {
            return error;
        }
    }
    return EEXIST;
}

static size_t whole_lines_within(lmsg_slice lines, uint64_t room) {
    size_t length = (size_t)LMSG_MIN(room, lines.length);
    while (length > 0 && lines.data[length - 1] != '\n') {
        length--;
    }
    return length;
}

/* What to write next, or nothing if the file is full. A line that is longer than a file may be gets
 * one to itself. */
static lmsg_slice what_fits(const lmsg_log_target *target, lmsg_slice lines) {
    if (!target->is_regular) {
        const size_t length = whole_lines_within(lines, PIPE_PIECE);
        return lmsg_slice_first(lines, length ? length : PIPE_PIECE);
    }
    if (target->rotate_bytes == 0) {
        return lines;
    }
    size_t length = whole_lines_within(lines, target->rotate_bytes -
                                                  LMSG_MIN(target->size, target->rotate_bytes));
    if (length == 0 && (target->in_line || target->size == target->header.length)) {
        lmsg_slice rest = lines;
        length = lmsg_slice_split(&rest, '\n').length + 1;
    }
    return lmsg_slice_first(lines, length);
}

int lmsg_log_target_write(lmsg_log_target *target, lmsg_slice *lines) {
    if (target->file == LMSG_NO_FILE) {
        return lmsg_log_target_open(target);
    }
    const bool in_header = target->size < target->header.length;
    const lmsg_slice piece =
        in_header ? lmsg_slice_after(lmsg_buffer_slice(&target->header), (size_t)target->size)
                  : what_fits(target, *lines);
    if (piece.length == 0) {
        lmsg_descriptor_close(target->file);
        target->file = LMSG_NO_FILE;
        return lmsg_log_target_open(target);
    }
    lmsg_slice rest = piece;
    const int error = lmsg_file_write_some(target->file, &rest);
    const size_t written = piece.length - rest.length;
    if (written > 0) {
        target->size += written;
        target->in_line = piece.data[written - 1] != '\n';
        *lines = lmsg_slice_after(*lines, in_header ? 0 : written);
    }
    return error;
}

void lmsg_log_target_free(lmsg_log_target *target) {
    lmsg_descriptor_close(target->file);
    lmsg_buffer_free(&target->header);
    lmsg_free(target->path);
}
