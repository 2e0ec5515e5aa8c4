/* The server's files, on Windows. */
#include "server/files.h"

#include "system/win32.h"

#include <errno.h>

size_t lmsg_file_untaken(lmsg_file) {
    return 0;
}

int lmsg_file_write_some(lmsg_file file, lmsg_slice *bytes) {
    DWORD written = 0;
    const int error = lmsg_errno_unless(
        WriteFile(lmsg_handle_of(file), bytes->data, (DWORD)bytes->length, &written, nullptr));
    *bytes = lmsg_slice_after(*bytes, written);
    return error == 0 && written == 0 ? EIO : error;
}

int lmsg_file_open_special(const char *path, lmsg_file *file) {
    /* The flags keep whoever serves a pipe from acting as this user. */
    HANDLE handle = CreateFileW(lmsg_wide_of(path).text, GENERIC_WRITE,
                                FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                                OPEN_EXISTING, SECURITY_SQOS_PRESENT | SECURITY_ANONYMOUS, nullptr);
    if (handle == INVALID_HANDLE_VALUE) {
        return lmsg_errno_unless(FALSE);
    }
    if (GetFileType(handle) == FILE_TYPE_DISK) {
        CloseHandle(handle);
        return EEXIST;
    }
    *file = (lmsg_file)handle;
    return 0;
}
