/* The clock, sleep and threads on Windows. */
#include "core/platform.h"

#include <process.h>
#include <stdlib.h>
#include <windows.h>

struct thread {
    HANDLE handle;
    void (*run)(void *user);
    void *user;
};

double platform_seconds(void) {
    LARGE_INTEGER count;
    LARGE_INTEGER rate;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&rate);
    return (double)count.QuadPart / (double)rate.QuadPart;
}

void platform_sleep(double seconds) {
    Sleep((DWORD)(seconds * 1000) + 1);
}

static unsigned __stdcall enter(void *argument) {
    const struct thread *thread = argument;
    thread->run(thread->user);
    return 0;
}

struct thread *platform_thread_start(void (*run)(void *user), void *user) {
    struct thread *thread = malloc(sizeof *thread);
    if (!thread) {
        return nullptr;
    }
    *thread = (struct thread){.run = run, .user = user};
    thread->handle = (HANDLE)_beginthreadex(nullptr, 0, enter, thread, 0, nullptr);
    if (!thread->handle) {
        free(thread);
        return nullptr;
    }
    return thread;
}

void platform_thread_join(struct thread *thread) {
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
    free(thread);
}
