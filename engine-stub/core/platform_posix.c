/* The clock, sleep and threads on POSIX. */
#include "core/platform.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <time.h>

struct thread {
    pthread_t handle;
    void (*run)(void *user);
    void *user;
};

double platform_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void platform_sleep(double seconds) {
    struct timespec left = {.tv_sec = (time_t)seconds};
    left.tv_nsec = (long)((seconds - (double)left.tv_sec) * 1e9);
    while (nanosleep(&left, &left) != 0 && errno == EINTR) {
    }
}

static void *enter(void *argument) {
    const struct thread *thread = argument;
    thread->run(thread->user);
    return nullptr;
}

struct thread *platform_thread_start(void (*run)(void *user), void *user) {
    struct thread *thread = malloc(sizeof *thread);
    if (!thread) {
        return nullptr;
    }
    *thread = (struct thread){.run = run, .user = user};
    if (pthread_create(&thread->handle, nullptr, enter, thread) != 0) {
        free(thread);
        return nullptr;
    }
    return thread;
}

void platform_thread_join(struct thread *thread) {
    pthread_join(thread->handle, nullptr);
    free(thread);
}
