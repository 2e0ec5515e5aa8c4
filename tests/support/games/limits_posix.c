/* A game that goes to libmsg's limits and past them.
 *
 *     limits_posix message BYTES        logs a text of that size, through both kinds of call
 *     limits_posix threads COUNT        keeps that many threads alive, and each logs a line
 *     limits_posix early COUNT          logs that many lines before it starts
 *     limits_posix realtime COUNT       floods from a thread that must not wait, then crashes
 *     limits_posix sites COUNT          logs on that many channels, then crashes */
#include <lmsg.h>

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

static pthread_barrier_t all_alive;

static void log_message(size_t size) {
    char *text = calloc(size + 1, 1);
    if (text) {
        memset(text, 'x', size);
        LMSG_INFO("limits", "%s", text);
        lmsg_write(LMSG_LEVEL_INFO, "limits", text, size);
        LMSG_INFO("limits", "after");
    }
    free(text);
}

static void *log_and_stay(void *number) {
    LMSG_INFO("limits", "%zu", (size_t)number);
    pthread_barrier_wait(&all_alive);
    return nullptr;
}

static void run_threads(size_t count) {
    pthread_t *threads = calloc(count, sizeof *threads);
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 1 << 20);
    pthread_barrier_init(&all_alive, nullptr, (unsigned)count);
    for (size_t i = 0; i < count; i++) {
        if (!threads || pthread_create(&threads[i], &small, log_and_stay, (void *)i) != 0) {
            abort();
        }
    }
    for (size_t i = 0; i < count; i++) {
        pthread_join(threads[i], nullptr);
    }
    free(threads);
}

static void log_lines(size_t count) {
    for (size_t i = 0; i < count; i++) {
        LMSG_INFO("limits", "%zu", i);
    }
}

static void log_on_channels(size_t count) {
    for (size_t i = 0; i < count; i++) {
        char channel[32];
        snprintf(channel, sizeof channel, "limits.c%zu", i);
        lmsg_write(LMSG_LEVEL_INFO, channel, "x", 1);
    }
}

int main(int argc, char **argv) {
    const char *limit = argc > 2 ? argv[1] : "";
    const size_t count = argc > 2 ? strtoul(argv[2], nullptr, 10) : 0;
    if (strcmp(limit, "early") == 0) {
        log_lines(count);
    }
    if (count == 0 || lmsg_start(&(lmsg_config){.name = "limits"}) != 0) {
        return 2;
    }
    if (strcmp(limit, "message") == 0) {
        log_message(count);
    } else if (strcmp(limit, "threads") == 0) {
        run_threads(count);
    } else if (strcmp(limit, "realtime") == 0) {
        lmsg_thread_realtime(true);
        log_lines(count);
        raise(SIGKILL);
    } else if (strcmp(limit, "sites") == 0) {
        log_on_channels(count);
        raise(SIGKILL);
    }
    return 0;
}
