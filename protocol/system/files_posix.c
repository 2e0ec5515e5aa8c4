/* Files, locks and mappings, on POSIX. */
#include "system/system.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static int result_of(int returned) {
    return returned < 0 ? errno : 0;
}

static int open_file(const char *path, int flags, lmsg_file *file) {
    /* Without O_NONBLOCK, a FIFO in the file's place would hang the caller. */
    int descriptor = open(path, flags | O_CLOEXEC | O_NONBLOCK | O_NOCTTY, S_IRUSR | S_IWUSR);
    int error = result_of(descriptor);
    if (descriptor >= 0 && descriptor <= STDERR_FILENO) {
        const int low = descriptor;
        descriptor = fcntl(low, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        error = result_of(descriptor);
        close(low);
    }
    *file = descriptor;
    return error;
}

int lmsg_file_create(const char *path, lmsg_file *file) {
    return open_file(path, O_RDWR | O_CREAT | O_EXCL, file);
}

int lmsg_file_open(const char *path, lmsg_file *file) {
    return open_file(path, O_RDONLY, file);
}

void lmsg_file_close(lmsg_file file) {
    if (file != LMSG_NO_FILE) {
        close((int)file);
    }
}

int lmsg_file_size(lmsg_file file, uint64_t *size) {
    struct stat status;
    if (fstat((int)file, &status) != 0) {
        return errno;
    }
    *size = (uint64_t)status.st_size;
    return 0;
}

int lmsg_file_remove(const char *path) {
    return result_of(unlink(path));
}

int lmsg_file_read(lmsg_file file, uint64_t offset, void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        const ssize_t count =
            pread((int)file, (char *)bytes + done, size - done, (off_t)(offset + done));
        if (count > 0) {
            done += (size_t)count;
        } else if (count == 0 || errno != EINTR) {
            return count == 0 ? EIO : errno;
        }
    }
    return 0;
}

int lmsg_file_modified(const char *path, int64_t *unix_ns) {
    struct stat status;
    if (lstat(path, &status) != 0) {
        return errno;
    }
    *unix_ns = (int64_t)status.st_mtime * 1000000000;
    return 0;
}

int lmsg_file_rename(const char *from, const char *to, bool replace) {
#ifdef __APPLE__
    return result_of(renamex_np(from, to, replace ? 0 : RENAME_EXCL));
#else
    return result_of(renameat2(AT_FDCWD, from, AT_FDCWD, to, replace ? 0 : RENAME_NOREPLACE));
#endif
}

int lmsg_file_lock(lmsg_file file) {
    /* It waits, because someone who asks about the lock holds a shared one for an instant. */
    int error;
    do {
        error = result_of(flock((int)file, LOCK_EX));
    } while (error == EINTR);
    return error;
}

bool lmsg_file_is_locked(lmsg_file file) {
    if (flock((int)file, LOCK_SH | LOCK_NB) != 0) {
        return errno == EWOULDBLOCK;
    }
    flock((int)file, LOCK_UN);
    return false;
}

int lmsg_file_reserve(lmsg_file file, uint64_t offset, uint64_t size) {
    /* Past this limit the system would not just refuse, but kill the process with SIGXFSZ. */
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && offset + size > limit.rlim_cur) {
        return EFBIG;
    }
#ifdef __APPLE__
    uint64_t present = 0;
    const int error = lmsg_file_size(file, &present);
    return error || present >= offset + size
               ? error
               : result_of(ftruncate((int)file, (off_t)(offset + size)));
#else
    int error;
    do {
        error = posix_fallocate((int)file, (off_t)offset, (off_t)size);
    } while (error == EINTR);
    return error;
#endif
}

void *lmsg_pages_map(lmsg_file file, uint64_t offset, size_t size, bool writable) {
    void *pages = mmap(nullptr, size, PROT_READ | (writable ? PROT_WRITE : 0),
                       file == LMSG_NO_FILE ? MAP_PRIVATE | MAP_ANONYMOUS : MAP_SHARED, (int)file,
                       (off_t)offset);
    return pages == MAP_FAILED ? nullptr : pages;
}

void lmsg_pages_unmap(void *pages, size_t size) {
    if (pages) {
        munmap(pages, size);
    }
}

void lmsg_pages_prepare(void *pages, size_t size) {
#ifdef MADV_POPULATE_WRITE
    madvise(pages, size, MADV_POPULATE_WRITE);
#else
    madvise(pages, size, MADV_WILLNEED);
#endif
}
