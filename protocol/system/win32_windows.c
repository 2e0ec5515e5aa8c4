/* Text, errors, times and the user's identity, as Windows spells them. */
#include "system/win32.h"

#include <errno.h>

lmsg_wide lmsg_wide_of(const char *text) {
    lmsg_wide wide;
    if (!MultiByteToWideChar(CP_UTF8, 0, text, -1, wide.text, LMSG_COUNT_OF(wide.text))) {
        wide.text[0] = L'\0';
    }
    return wide;
}

void lmsg_wide_append(lmsg_buffer *out, const wchar_t *text) {
    const int length = (int)wcslen(text);
    char *end = lmsg_buffer_reserve(out, 3 * (size_t)length);
    if (end) {
        out->length += (size_t)WideCharToMultiByte(CP_UTF8, 0, text, length, end, 3 * length,
                                                   nullptr, nullptr);
    }
}

void lmsg_wide_append_path(lmsg_buffer *out, const wchar_t *path) {
    lmsg_wide full;
    DWORD length = GetFullPathNameW(path, LMSG_COUNT_OF(full.text), full.text, nullptr);
    length = length < LMSG_COUNT_OF(full.text) ? length : 0;
    length -= length > 0 && full.text[length - 1] == L'\\';
    full.text[length] = L'\0';
    for (wchar_t *slash = full.text; (slash = wcschr(slash, L'\\')) != nullptr;) {
        *slash = L'/';
    }
    lmsg_wide_append(out, full.text);
}

int lmsg_errno_unless(BOOL succeeded) {
    if (succeeded) {
        return 0;
    }
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_NAME:
        return ENOENT;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
        return EEXIST;
    case ERROR_ACCESS_DENIED:
    case ERROR_SHARING_VIOLATION:
        return EACCES;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
        return ENOSPC;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY:
        return ENOMEM;
    case ERROR_TOO_MANY_OPEN_FILES:
        return EMFILE;
    case ERROR_BROKEN_PIPE:
    case ERROR_NO_DATA:
        return EPIPE;
    case ERROR_PIPE_BUSY:
        return EAGAIN;
    default:
        return EIO;
    }
}

static struct {
    alignas(void *) BYTE token[sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE];
    alignas(DWORD) BYTE list[sizeof(ACL) + sizeof(ACCESS_ALLOWED_ACE) + SECURITY_MAX_SID_SIZE];
    PSID sid;
    SECURITY_DESCRIPTOR descriptor;
    SECURITY_ATTRIBUTES attributes;
} owner;

static BOOL CALLBACK describe_owner(INIT_ONCE *, [[maybe_unused]] void *parameter,
                                    [[maybe_unused]] void **context) {
    HANDLE token;
    DWORD size;
    if (!OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token)) {
        return FALSE;
    }
    const BOOL known =
        GetTokenInformation(token, TokenUser, owner.token, sizeof owner.token, &size);
    CloseHandle(token);
    TOKEN_USER user;
    memcpy(&user, owner.token, sizeof user);
    owner.sid = user.User.Sid;
    owner.attributes = (SECURITY_ATTRIBUTES){sizeof owner.attributes, &owner.descriptor, FALSE};
    ACL *list = (ACL *)(void *)owner.list;
    return known && InitializeAcl(list, sizeof owner.list, ACL_REVISION) &&
           AddAccessAllowedAce(list, ACL_REVISION, FILE_ALL_ACCESS, owner.sid) &&
           InitializeSecurityDescriptor(&owner.descriptor, SECURITY_DESCRIPTOR_REVISION) &&
           SetSecurityDescriptorOwner(&owner.descriptor, owner.sid, FALSE) &&
           SetSecurityDescriptorDacl(&owner.descriptor, TRUE, list, FALSE) &&
           SetSecurityDescriptorControl(&owner.descriptor, SE_DACL_PROTECTED, SE_DACL_PROTECTED);
}

SECURITY_ATTRIBUTES *lmsg_owner_only(void) {
    static INIT_ONCE once = INIT_ONCE_STATIC_INIT;
    return InitOnceExecuteOnce(&once, describe_owner, nullptr, nullptr) ? &owner.attributes
                                                                        : nullptr;
}

PSID lmsg_user_sid(void) {
    return lmsg_owner_only() ? owner.sid : nullptr;
}

int64_t lmsg_unix_ns_of(FILETIME time) {
    const int64_t since_1601 = (int64_t)((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime);
    return (since_1601 - INT64_C(116444736000000000)) * 100;
}
