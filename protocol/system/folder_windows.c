/* The runtime folder, on Windows. */
#include "system/folder.h"

#include "system/win32.h"

#include <aclapi.h>
#include <errno.h>

void lmsg_folder_append_default(lmsg_buffer *path) {
    wchar_t temporary[MAX_PATH + 1] = L"";
    GetTempPathW(LMSG_COUNT_OF(temporary), temporary);
    lmsg_wide_append_path(path, temporary);
    PSID user = lmsg_user_sid();
    lmsg_buffer_printf(path, "/lmsg-%lu",
                       user ? *GetSidSubAuthority(user, *GetSidSubAuthorityCount(user) - 1U) : 0);
}

void lmsg_path_append_absolute(lmsg_buffer *out, const char *path) {
    lmsg_wide_append_path(out, lmsg_wide_of(path).text);
}

void lmsg_folder_append_chosen(lmsg_buffer *path, const char *chosen) {
    lmsg_path_append_absolute(path, chosen);
}

/* What an administrator creates belongs to the administrators, who can read everything anyway. */
static bool is_ours(wchar_t *path) {
    PSID owner = nullptr;
    PSECURITY_DESCRIPTOR descriptor = nullptr;
    const bool ours =
        GetNamedSecurityInfoW(path, SE_FILE_OBJECT, OWNER_SECURITY_INFORMATION, &owner, nullptr,
                              nullptr, nullptr, &descriptor) == ERROR_SUCCESS &&
        owner && lmsg_user_sid() &&
        (EqualSid(owner, lmsg_user_sid()) || IsWellKnownSid(owner, WinBuiltinAdministratorsSid));
    LocalFree(descriptor);
    return ours;
}

int lmsg_folder_check(const char *path, bool create, const char **cause) {
    lmsg_wide wide = lmsg_wide_of(path);
    int error = create ? lmsg_errno_unless(lmsg_owner_only() &&
                                           CreateDirectoryW(wide.text, lmsg_owner_only()))
                       : 0;
    const DWORD attributes = GetFileAttributesW(wide.text);
    if (attributes == INVALID_FILE_ATTRIBUTES) {
        error = error ? error : lmsg_errno_unless(FALSE);
        *cause = strerror(error);
        return error;
    }
    if (attributes & FILE_ATTRIBUTE_REPARSE_POINT) {
        *cause = "it is a link";
    } else if (!(attributes & FILE_ATTRIBUTE_DIRECTORY)) {
        *cause = "it is not a folder";
    } else if (!is_ours(wide.text)) {
        *cause = "it belongs to another user";
    } else {
        return 0;
    }
    return EACCES;
}

int lmsg_folder_each(const char *path, void (*visit)(const char *name, void *user), void *user) {
    lmsg_buffer text = {};
    lmsg_buffer_printf(&text, "%s/*", path);
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(lmsg_wide_of(lmsg_buffer_text(&text)).text, &entry);
    const int error = lmsg_errno_unless(search != INVALID_HANDLE_VALUE);
    for (bool more = error == 0; more; more = FindNextFileW(search, &entry)) {
        lmsg_buffer_clear(&text);
        lmsg_wide_append(&text, entry.cFileName);
        if (!text.failed && wcscmp(entry.cFileName, L".") != 0 &&
            wcscmp(entry.cFileName, L"..") != 0) {
            visit(lmsg_buffer_text(&text), user);
        }
    }
    if (error == 0) {
        FindClose(search);
    }
    lmsg_buffer_free(&text);
    return error;
}
