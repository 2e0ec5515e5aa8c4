/* Threads and locks, on Windows. No signal handler interrupts a thread here, and none is cancelled.
 */
#include "platform/thread.h"

#include "system/win32.h"

#include <locale.h>
#include <process.h>

static_assert(sizeof(lmsg_mutex) == sizeof(SRWLOCK) &&
                  sizeof(lmsg_condition) == sizeof(CONDITION_VARIABLE),
              "the header stands in for these types");

void lmsg_mutex_lock(lmsg_mutex *mutex) {
    AcquireSRWLockExclusive((SRWLOCK *)mutex);
}

void lmsg_mutex_unlock(lmsg_mutex *mutex) {
    ReleaseSRWLockExclusive((SRWLOCK *)mutex);
}

void lmsg_condition_wait(lmsg_condition *condition, lmsg_mutex *mutex) {
    SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)mutex, INFINITE, 0);
}

void lmsg_condition_wake_all(lmsg_condition *condition) {
    WakeAllConditionVariable((CONDITION_VARIABLE *)condition);
}

void lmsg_run_uninterrupted(void (*work)(void)) {
    const DWORD game_error = GetLastError();
    work();
    SetLastError(game_error);
}

static unsigned __stdcall enter(void *argument) {
    lmsg_thread *thread = argument;
    /* The oldest C library has no locale per thread, and setting one there would set the game's. */
    _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
    if (_configthreadlocale(0) == _ENABLE_PER_THREAD_LOCALE) {
        setlocale(LC_ALL, "C");
    }
    thread->run(thread->user);
    lmsg_thread_let_go(thread);
    return 0;
}

bool lmsg_thread_launch(lmsg_thread *thread) {
    thread->handle = (HANDLE)_beginthreadex(nullptr, 0, enter, thread, 0, nullptr);
    return thread->handle != nullptr;
}

void lmsg_thread_abandon(lmsg_thread *thread) {
    CloseHandle(thread->handle);
    lmsg_thread_let_go(thread);
}

void lmsg_thread_join(lmsg_thread *thread) {
    WaitForSingleObject(thread->handle, INFINITE);
    lmsg_thread_abandon(thread);
}

void lmsg_thread_yield(void) {
    SwitchToThread();
}

void lmsg_thread_nap(void) {
    Sleep(1);
}

uint32_t lmsg_thread_id(void) {
    return GetCurrentThreadId() & INT32_MAX;
}

/* Windows has no main thread as such. The one that starts the program is near enough. */
static DWORD main_thread;

__attribute__((constructor(101))) static void note_main_thread(void) {
    main_thread = GetCurrentThreadId();
}

bool lmsg_thread_is_main(void) {
    return GetCurrentThreadId() == main_thread;
}

static DWORD end_slot = FLS_OUT_OF_INDEXES;
static void (*_Atomic on_end)(void);

/* A fiber that is deleted from another thread ends no thread. */
static void WINAPI at_end(void *thread_id) {
    if ((uintptr_t)thread_id == GetCurrentThreadId()) {
        atomic_load (&on_end)();
    }
}

static BOOL CALLBACK create_end_slot(INIT_ONCE *, [[maybe_unused]] void *parameter,
                                     [[maybe_unused]] void **context) {
    end_slot = FlsAlloc(at_end);
    return end_slot != FLS_OUT_OF_INDEXES;
}

bool lmsg_thread_at_end(void (*ended)(void)) {
    static INIT_ONCE once = INIT_ONCE_STATIC_INIT;
    atomic_store(&on_end, ended);
    return InitOnceExecuteOnce(&once, create_end_slot, nullptr, nullptr) &&
           FlsSetValue(end_slot, (void *)(uintptr_t)GetCurrentThreadId());
}
