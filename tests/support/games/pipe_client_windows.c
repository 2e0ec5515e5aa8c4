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
    OVERLAPPED pending = {.hEvent = CreateEventA(NULL, TRUE, FALSE, NULL)};
    DWORD count = 0;
    if ((writing ? WriteFile(pipe, bytes, size, NULL, &pending)
                 : ReadFile(pipe, bytes, size, NULL, &pending)) ||
        GetLastError() == ERROR_IO_PENDING) {
        GetOverlappedResult(pipe, &pending, &count, TRUE);
    }
    CloseHandle(pending.hEvent);
    return count;
}

static DWORD WINAPI send_input(void *unused) {
    (void)unused;
    static char bytes[65536];
    DWORD count;
    while (ReadFile(GetStdHandle(STD_INPUT_HANDLE), bytes, sizeof bytes, &count, NULL) && count &&
           move_pipe(bytes, count, TRUE)) {
    }
    return 0;
}

static int relay(void) {
    static char bytes[65536];
    CreateThread(NULL, 0, send_input, NULL, 0, NULL);
    for (DWORD count; (count = move_pipe(bytes, sizeof bytes, FALSE)) > 0;) {
        WriteFile(GetStdHandle(STD_OUTPUT_HANDLE), bytes, count, &count, NULL);
    }
    return 0;
}

static void print_sid(PSID sid) {
    char *text = NULL;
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
    ACL *list = NULL;
    PSECURITY_DESCRIPTOR descriptor;
    if (!OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token) ||
        !GetTokenInformation(token, TokenUser, &self, sizeof self, &size) ||
        GetSecurityInfo(pipe, SE_KERNEL_OBJECT, DACL_SECURITY_INFORMATION, NULL, NULL, &list, NULL,
                        &descriptor) != ERROR_SUCCESS ||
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
        pipe = CreateFileA(path, GENERIC_READ | GENERIC_WRITE, 0, NULL, OPEN_EXISTING,
                           FILE_FLAG_OVERLAPPED, NULL);
    } while (pipe == INVALID_HANDLE_VALUE && GetLastError() == ERROR_PIPE_BUSY &&
             WaitNamedPipeA(path, 60000));
    if (pipe == INVALID_HANDLE_VALUE) {
        return 1;
    }
    return strcmp(argv[1], "relay") == 0 ? relay() : print_access();
}
