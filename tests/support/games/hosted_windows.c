/* A Windows game on the DLL. It logs from several threads and from many short ones, says whether
 * its error mode was left alone, and returns without lmsg_stop. */
#include <lmsg.h>
#include <stdlib.h>
#include <windows.h>

enum {
    WORKERS = 4,
    LINES = 50000,
    SHORT_THREADS = 1500
};

static DWORD WINAPI work(void *number) {
    for (int line = 1; line <= LINES; line++) {
        LMSG_INFO("work", "%d %d", (int)(intptr_t)number, line);
    }
    return 0;
}

static DWORD WINAPI visit(void *number) {
    LMSG_INFO("visit", "%d", (int)(intptr_t)number);
    return 0;
}

static void say_last(void) {
    LMSG_INFO("host", "from an exit handler");
}

int main(void) {
    atexit(say_last);
    LMSG_INFO("host", "before the start");
    const UINT mode = GetErrorMode();
    if (lmsg_start(nullptr) != 0) {
        return 1;
    }
    LMSG_INFO("host", "error mode %s", GetErrorMode() == mode ? "kept" : "changed");
    HANDLE workers[WORKERS];
    for (intptr_t i = 0; i < WORKERS; i++) {
        workers[i] = CreateThread(nullptr, 0, work, (void *)i, 0, nullptr);
    }
    WaitForMultipleObjects(WORKERS, workers, TRUE, INFINITE);
    for (intptr_t i = 0; i < SHORT_THREADS; i++) {
        HANDLE thread = CreateThread(nullptr, 0, visit, (void *)i, 0, nullptr);
        WaitForSingleObject(thread, INFINITE);
        CloseHandle(thread);
    }
    return 0;
}
