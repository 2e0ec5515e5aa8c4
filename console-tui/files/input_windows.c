/* Reading a file or a pipe, on Windows. */
#include "files/input.h"

#include "system/win32.h"

#include <errno.h>

int file_input_open(file_input *self, const char *path) {
    *self = (file_input){.file = (lmsg_file)GetStdHandle(STD_INPUT_HANDLE),
                         .is_borrowed = strcmp(path, "-") == 0};
    const int error = self->is_borrowed ? 0 : lmsg_file_open(path, &self->file);
    if (error != 0) {
        const DWORD attributes = GetFileAttributesW(lmsg_wide_of(path).text);
        const bool is_folder =
            attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY);
        return is_folder ? EISDIR : error;
    }
    FILETIME modified;
    self->is_regular = GetFileType(lmsg_handle_of(self->file)) == FILE_TYPE_DISK;
    self->modified_us = lmsg_clock_unix_ns() / 1000;
    if (self->is_regular && GetFileTime(lmsg_handle_of(self->file), nullptr, nullptr, &modified)) {
        self->modified_us = lmsg_unix_ns_of(modified) / 1000;
        lmsg_file_size(self->file, &self->size);
    }
    return 0;
}

void file_input_close(file_input *self) {
    if (!self->is_borrowed) {
        lmsg_file_close(self->file);
    }
}

int file_input_read(file_input *self, char *to, size_t room, bool wait, size_t *count) {
    HANDLE handle = lmsg_handle_of(self->file);
    DWORD bytes = 0;
    if (!wait && !self->is_regular && PeekNamedPipe(handle, nullptr, 0, nullptr, &bytes, nullptr) &&
        bytes == 0) {
        return EAGAIN;
    }
    const int error = lmsg_errno_unless(ReadFile(handle, to, (DWORD)room, &bytes, nullptr));
    *count = bytes;
    return error == EPIPE ? 0 : error;
}
