/* Threads and locks, on POSIX. */
#include "platform/thread.h"

#include <locale.h>
#include <sched.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

void lmsg_mutex_lock(lmsg_mutex *mutex) {
    lmsg_locks_held++;
    pthread_mutex_lock(mutex);
}

void lmsg_mutex_unlock(lmsg_mutex *mutex) {
    pthread_mutex_unlock(mutex);
    lmsg_locks_held--;
}

void lmsg_condition_wait(lmsg_condition *condition, lmsg_mutex *mutex) {
    /* A thread cancelled here would end with the mutex held. */
    int cancellation;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    lmsg_locks_held--;
    pthread_cond_wait(condition, mutex);
    lmsg_locks_held++;
    pthread_setcancelstate(cancellation, nullptr);
}

void lmsg_condition_wake_all(lmsg_condition *condition) {
    pthread_cond_broadcast(condition);
}

static sigset_t block_signals(void) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    return before;
}

void lmsg_run_uninterrupted(void (*work)(void)) {
    int cancellation;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    const sigset_t before = block_signals();
    work();
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    pthread_setcancelstate(cancellation, nullptr);
}

static void *enter(void *argument) {
    lmsg_thread *thread = argument;
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (plain) {
        uselocale(plain);
    }
#ifdef __linux__
    pthread_setname_np(pthread_self(), "lmsg");
#endif
    thread->run(thread->user);
    if (plain) {
        uselocale(LC_GLOBAL_LOCALE);
        freelocale(plain);
    }
    lmsg_thread_let_go(thread);
    return nullptr;
}

bool lmsg_thread_launch(lmsg_thread *thread) {
    const sigset_t before = block_signals();
    const int error = pthread_create(&thread->handle, nullptr, enter, thread);
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    return error == 0;
}

void lmsg_thread_join(lmsg_thread *thread) {
    pthread_join(thread->handle, nullptr);
    lmsg_thread_let_go(thread);
}

void lmsg_thread_abandon(lmsg_thread *thread) {
    pthread_detach(thread->handle);
    lmsg_thread_let_go(thread);
}

void lmsg_thread_yield(void) {
    sched_yield();
}

static void nap(void) {
    nanosleep(&(struct timespec){.tv_nsec = 1000}, nullptr);
}

void lmsg_thread_nap(void) {
    lmsg_run_uninterrupted(nap);
}

uint32_t lmsg_thread_id(void) {
#ifdef __APPLE__
    return pthread_mach_thread_np(pthread_self()) & INT32_MAX;
#else
    return (uint32_t)gettid();
#endif
}

bool lmsg_thread_is_main(void) {
#ifdef __APPLE__
    return pthread_main_np() != 0;
#else
    return gettid() == getpid();
#endif
}

static pthread_key_t end_key;
static bool end_key_exists;
static void (*_Atomic on_end)(void);

static void at_end(void *) {
    atomic_load (&on_end)();
}

static void create_end_key(void) {
    end_key_exists = pthread_key_create(&end_key, at_end) == 0;
}

bool lmsg_thread_at_end(void (*ended)(void)) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    atomic_store(&on_end, ended);
    pthread_once(&once, create_end_key);
    return end_key_exists && pthread_setspecific(end_key, &end_key) == 0;
}
