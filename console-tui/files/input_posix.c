/* Reading a file or a pipe, on POSIX. */
#include "files/input.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

int file_input_open(file_input *self, const char *path) {
    const bool is_borrowed = strcmp(path, "-") == 0;
    /* A FIFO that has no writer yet would hold up a blocking open. */
    const int descriptor =
        is_borrowed ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
    if (descriptor < 0) {
        return errno;
    }
    *self = (file_input){.file = descriptor, .is_borrowed = is_borrowed};
    struct stat status;
    if (fstat(descriptor, &status) != 0) {
        const int error = errno;
        file_input_close(self);
        return error;
    }
    if (S_ISDIR(status.st_mode)) {
        file_input_close(self);
        return EISDIR;
    }
    self->is_regular = S_ISREG(status.st_mode);
    self->size = self->is_regular ? (uint64_t)status.st_size : 0;
    self->modified_us = (int64_t)status.st_mtime * 1000000;
    return 0;
}

void file_input_close(file_input *self) {
    if (!self->is_borrowed) {
        close((int)self->file);
    }
}

int file_input_read(file_input *self, char *to, size_t room, bool wait, size_t *count) {
    for (;;) {
        struct pollfd readable = {.fd = (int)self->file, .events = POLLIN};
        const int ready = self->is_regular ? 1 : poll(&readable, 1, wait ? -1 : 0);
        if (ready == 0) {
            return EAGAIN;
        }
        const ssize_t length = ready > 0 ? read(readable.fd, to, room) : -1;
        if (length >= 0) {
            *count = (size_t)length;
            return 0;
        }
        if (errno != EINTR && errno != EAGAIN) {
            return errno;
        }
    }
}
