/* What the files for Windows share. Only they include this. */
#ifndef LMSG_SYSTEM_WIN32_H
#define LMSG_SYSTEM_WIN32_H

#include "system/system.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

/* UTF-16 by value, so that naming a file needs no memory. Empty if it would be too long. */
typedef struct lmsg_wide {
    wchar_t text[2048];
} lmsg_wide;

lmsg_wide lmsg_wide_of(const char *text);
void lmsg_wide_append(lmsg_buffer *out, const wchar_t *text);

/* Appends a path's absolute form, with forward slashes and none at the end. */
void lmsg_wide_append_path(lmsg_buffer *out, const wchar_t *path);

/* Appends the path of the pipe that a pipe: address names. It is always on this machine. */
static inline void lmsg_append_pipe_path(lmsg_buffer *out, lmsg_slice name) {
    lmsg_buffer_printf(out, "\\\\.\\pipe\\%.*s", LMSG_SLICE_ARGUMENTS(name));
}

/* 0 if `succeeded`, else the errno value nearest to the thread's last error. */
int lmsg_errno_unless(BOOL succeeded);

/* The user who runs this process, or null. */
PSID lmsg_user_sid(void);

/* For an object that only that user can open, and that no child inherits. Null on failure. */
SECURITY_ATTRIBUTES *lmsg_owner_only(void);

int64_t lmsg_unix_ns_of(FILETIME time);

static inline HANDLE lmsg_handle_of(lmsg_file file) {
    return (HANDLE)file;
}

#endif
