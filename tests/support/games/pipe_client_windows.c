/* A bare client of a named pipe, for tests that run outside Windows.
 *
 *     pipe_client_windows relay NAME     joins the pipe to standard input and output
 *     pipe_client_windows access NAME    prints this user, then who may open the pipe */
#include <stdio.h>
#include <string.h>
#include <windows.h>

#include <aclapi.h>
#include <sddl.h>

static HANDLE pipe;

/* Returns the bytes moved: 0 at the end. */
static DWORD move_pipe(char *bytes, DWORD size, BOOL writing) {
    OVERLAPPED pending = {.hEvent = CreateEventA(nullptr, TRUE, FALSE, nullptr)};
    DWORD count = 0;
    if ((writing ? WriteFile(pipe, bytes, size, nullptr, &pending)
                 : ReadFile(pipe, bytes, size, nullptr, &pending)) ||
        GetLastError() == ERROR_IO_PENDING) {
        GetOverlappedResult(pipe, &pending, &count, TRUE);
    }
    CloseHandle(pending.hEvent);
    return count;
}

static DWORD WINAPI send_input(void *) {
    static char bytes[65536];
    DWORD count;
    while (ReadFile(GetStdHandle(STD_INPUT_HANDLE), bytes, sizeof bytes, &count, nullptr) &&
           count && move_pipe(bytes, count, TRUE)) {
    }
    return 0;
}

static int relay(void) {
    static char bytes[65536];
    CreateThread(nullptr, 0, send_input, nullptr, 0, nullptr);
    for (DWORD count; (count = move_pipe(bytes, sizeof bytes, FALSE)) > 0;) {
        WriteFile(GetStdHandle(STD_OUTPUT_HANDLE), bytes, count, &count, nullptr);
    }
    return 0;
}

static void print_sid(PSID sid) {
    char *text = nullptr;
    ConvertSidToStringSidA(sid, &text);
    puts(text);
}

static int print_access(void) {
    static union {
        TOKEN_USER user;
        char room[256];
    } self;
    HANDLE token;
    DWORD size;
    ACL *list = nullptr;
    PSECURITY_DESCRIPTOR descriptor;
    if (!OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token) ||
        !GetTokenInformation(token, TokenUser, &self, sizeof self, &size) ||
        GetSecurityInfo(pipe, SE_KERNEL_OBJECT, DACL_SECURITY_INFORMATION, nullptr, nullptr, &list,
                        nullptr, &descriptor) != ERROR_SUCCESS ||
        !list) {
        return 1;
    }
    print_sid(self.user.User.Sid);
    void *entry;
    for (DWORD i = 0; GetAce(list, i, &entry); i++) {
        print_sid(&((ACCESS_ALLOWED_ACE *)entry)->SidStart);
    }
    return 0;
}

int main(int argc, char **argv) {
    char path[256];
    snprintf(path, sizeof path, "\\\\.\\pipe\\%s", argv[argc - 1]);
    do {
        pipe = CreateFileA(path, GENERIC_READ | GENERIC_WRITE, 0, nullptr, OPEN_EXISTING,
                           FILE_FLAG_OVERLAPPED, nullptr);
    } while (pipe == INVALID_HANDLE_VALUE && GetLastError() == ERROR_PIPE_BUSY &&
             WaitNamedPipeA(path, 60000));
    if (pipe == INVALID_HANDLE_VALUE) {
        return 1;
    }
    return strcmp(argv[1], "relay") == 0 ? relay() : print_access();
}
