/* A thread's record, between platform/threads.c and each system's half. */
#ifndef LMSG_PLATFORM_THREAD_H
#define LMSG_PLATFORM_THREAD_H

#include "platform/platform.h"

#include <stdatomic.h>

struct lmsg_thread {
#ifdef _WIN32
    void *handle;
#else
    pthread_t handle;
#endif
    void (*run)(void *user);
    void *user;
    _Atomic uint32_t holders; /* the thread and its starter; the last to let go frees this */
};

/* Each system's: starts the thread, which calls `run` and then lets go. */
bool lmsg_thread_launch(lmsg_thread *thread);

void lmsg_thread_let_go(lmsg_thread *thread);

#endif
