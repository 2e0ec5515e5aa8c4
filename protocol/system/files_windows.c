/* Files, locks and mappings, on Windows. Files are opened so that others may rename and remove them
 * meanwhile, as on POSIX. */
#include "system/win32.h"

#include <errno.h>

static int open_file(const char *path, DWORD access, DWORD disposition, lmsg_file *file) {
    SECURITY_ATTRIBUTES *security = lmsg_owner_only();
    HANDLE handle = security ? CreateFileW(lmsg_wide_of(path).text, access,
                                           FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                                           security, disposition, FILE_ATTRIBUTE_NORMAL, nullptr)
                             : INVALID_HANDLE_VALUE;
    *file = (lmsg_file)handle;
    return lmsg_errno_unless(handle != INVALID_HANDLE_VALUE);
}

int lmsg_file_create(const char *path, lmsg_file *file) {
    const int error = open_file(path, GENERIC_READ | GENERIC_WRITE, CREATE_NEW, file);
    if (error == 0 && GetFileType(lmsg_handle_of(*file)) != FILE_TYPE_DISK) {
        /* Windows "creates" a device such as NUL, although its name is taken. */
        lmsg_file_close(*file);
        *file = LMSG_NO_FILE;
        return EEXIST;
    }
    return error;
}

int lmsg_file_open(const char *path, lmsg_file *file) {
    return open_file(path, GENERIC_READ, OPEN_EXISTING, file);
}

void lmsg_file_close(lmsg_file file) {
    if (file != LMSG_NO_FILE) {
        CloseHandle(lmsg_handle_of(file));
    }
}

int lmsg_file_size(lmsg_file file, uint64_t *size) {
    LARGE_INTEGER bytes = {};
    const int error = lmsg_errno_unless(GetFileSizeEx(lmsg_handle_of(file), &bytes));
    *size = (uint64_t)bytes.QuadPart;
    return error;
}

int lmsg_file_remove(const char *path) {
    return lmsg_errno_unless(DeleteFileW(lmsg_wide_of(path).text));
}

static OVERLAPPED at_offset(uint64_t offset) {
    return (OVERLAPPED){.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
}

int lmsg_file_read(lmsg_file file, uint64_t offset, void *bytes, size_t size) {
    OVERLAPPED place = at_offset(offset);
    DWORD count = 0;
    const int error =
        size ? lmsg_errno_unless(ReadFile(lmsg_handle_of(file), bytes, (DWORD)size, &count, &place))
             : 0;
    return error == 0 && count != size ? EIO : error;
}

int lmsg_file_modified(const char *path, int64_t *unix_ns) {
    WIN32_FILE_ATTRIBUTE_DATA facts;
    const int error = lmsg_errno_unless(
        GetFileAttributesExW(lmsg_wide_of(path).text, GetFileExInfoStandard, &facts));
    if (error == 0) {
        *unix_ns = lmsg_unix_ns_of(facts.ftLastWriteTime);
    }
    return error;
}

int lmsg_file_rename(const char *from, const char *to, bool replace) {
    return lmsg_errno_unless(MoveFileExW(lmsg_wide_of(from).text, lmsg_wide_of(to).text,
                                         replace ? MOVEFILE_REPLACE_EXISTING : 0));
}

/* Windows keeps readers out of a locked range, so the lock is on a byte far past the file's end. */
constexpr uint64_t LOCKED_BYTE = UINT64_C(1) << 40;

int lmsg_file_lock(lmsg_file file) {
    OVERLAPPED place = at_offset(LOCKED_BYTE);
    return lmsg_errno_unless(
        LockFileEx(lmsg_handle_of(file), LOCKFILE_EXCLUSIVE_LOCK, 0, 1, 0, &place));
}

bool lmsg_file_is_locked(lmsg_file file) {
    OVERLAPPED place = at_offset(LOCKED_BYTE);
    if (!LockFileEx(lmsg_handle_of(file), LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0, &place)) {
        return GetLastError() == ERROR_LOCK_VIOLATION;
    }
    UnlockFileEx(lmsg_handle_of(file), 0, 1, 0, &place);
    return false;
}

int lmsg_file_reserve(lmsg_file file, uint64_t offset, uint64_t size) {
    uint64_t present;
    const int error = lmsg_file_size(file, &present);
    if (error != 0 || present >= offset + size) {
        return error;
    }
    /* A mapping larger than its file makes the file grow, even while other parts are mapped. */
    const uint64_t end = offset + size;
    HANDLE mapping = CreateFileMappingW(lmsg_handle_of(file), nullptr, PAGE_READWRITE,
                                        (DWORD)(end >> 32), (DWORD)end, nullptr);
    return lmsg_errno_unless(mapping && CloseHandle(mapping));
}

void *lmsg_pages_map(lmsg_file file, uint64_t offset, size_t size, bool writable) {
    const uint64_t end = offset + size;
    HANDLE mapping =
        CreateFileMappingW(lmsg_handle_of(file), nullptr, writable ? PAGE_READWRITE : PAGE_READONLY,
                           (DWORD)(end >> 32), (DWORD)end, nullptr);
    if (!mapping) {
        return nullptr;
    }
    void *pages = MapViewOfFile(mapping, writable ? FILE_MAP_WRITE : FILE_MAP_READ,
                                (DWORD)(offset >> 32), (DWORD)offset, size);
    CloseHandle(mapping);
    return pages;
}

void lmsg_pages_unmap(void *pages, [[maybe_unused]] size_t size) {
    if (pages) {
        UnmapViewOfFile(pages);
    }
}

void lmsg_pages_prepare(void *pages, size_t size) {
    PrefetchVirtualMemory(GetCurrentProcess(), 1, &(WIN32_MEMORY_RANGE_ENTRY){pages, size}, 0);
}
