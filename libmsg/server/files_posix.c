/* The server's files, on POSIX. */
#include "server/files.h"

#include "platform/platform.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

int lmsg_file_write_some(lmsg_file file, lmsg_slice *bytes) {
    ssize_t written;
    while ((written = write((int)file, bytes->data, bytes->length)) < 0) {
        if (errno != EAGAIN && errno != EINTR) {
            return errno;
        }
        poll(&(struct pollfd){.fd = (int)file, .events = POLLOUT}, 1, -1);
    }
    *bytes = lmsg_slice_after(*bytes, (size_t)written);
    return written > 0 ? 0 : EIO;
}

size_t lmsg_file_untaken(lmsg_file file) {
    int count = 0;
    return ioctl((int)file, TIOCOUTQ, &count) == 0 ? (size_t)count : 0;
}

/* The standard stream that a link such as /dev/stdout leads to, or -1. Opening it anew would fail
 * for a socket, and would write over the game's own output in a file. */
static int standard_stream_of(const struct stat *target) {
    for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++) {
        struct stat status;
        if (fstat(stream, &status) == 0 && status.st_dev == target->st_dev &&
            status.st_ino == target->st_ino && (fcntl(stream, F_GETFL) & O_ACCMODE) != O_RDONLY) {
            return stream;
        }
    }
    return -1;
}

static int check_special(const struct stat *status) {
    if (S_ISREG(status->st_mode)) {
        return ELOOP;
    }
    return S_ISFIFO(status->st_mode) && status->st_uid != geteuid() && status->st_uid != 0 ? EACCES
                                                                                           : 0;
}

int lmsg_file_open_special(const char *path, lmsg_file *file) {
    struct stat status;
    if (lstat(path, &status) != 0) {
        return errno;
    }
    if (S_ISREG(status.st_mode)) {
        return EEXIST;
    }
    if (stat(path, &status) != 0) {
        return ELOOP;
    }
    const int stream = standard_stream_of(&status);
    int error = stream < 0 ? check_special(&status) : 0;
    if (error != 0) {
        return error;
    }
    const int opened = stream < 0 ? open(path, O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC)
                                  : fcntl(stream, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (opened < 0) {
        return errno == ENXIO && S_ISFIFO(status.st_mode) ? EAGAIN : errno;
    }
    /* Something else may have taken the name since the first look. */
    if (stream < 0 && (error = fstat(opened, &status) ? errno : check_special(&status)) != 0) {
        close(opened);
        return error;
    }
    *file = lmsg_descriptor_adopt(opened);
    return *file == LMSG_NO_FILE ? EMFILE : 0;
}

lmsg_file_identity lmsg_file_identify(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0
               ? (lmsg_file_identity){(uint64_t)status.st_dev, (uint64_t)status.st_ino}
               : (lmsg_file_identity){};
}

bool lmsg_file_is(const char *path, lmsg_file_identity identity) {
    const lmsg_file_identity found = identity.number ? lmsg_file_identify(path) : identity;
    return identity.number && found.device == identity.device && found.number == identity.number;
}
