/* The trials that every logger runs, so that all run the same code. Each prints `name=number`
 * words. The includer defines LOG(printf format, brace format, arguments...), LOG_DISABLED
 * likewise, and logger_start, logger_flush and logger_stop. */
#ifndef BENCH_LOGGING_TRIALS_H
#define BENCH_LOGGING_TRIALS_H

#include "logging_mix.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    BURST = 20, /* warm calls are timed in bursts, since reading the clock costs more than one */
    BURST_INTERVAL_NS = 100000,
    SAMPLES = 2000,
    CLOCK_STEP_NS = 10,
    EVICTION_BYTES = 8 << 20,
    THREAD_LIMIT = 64,
};

static double clock_ns(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

static double now_ns(void) {
    return clock_ns(CLOCK_MONOTONIC);
}

static void sleep_ns(long nanoseconds) {
    const struct timespec time = {nanoseconds / 1000000000, nanoseconds % 1000000000};
    nanosleep(&time, nullptr);
}

static int by_value(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Empties the first two levels of cache and the TLB's small pages, as a frame's work does. */
static void evict_caches(void) {
    static volatile char ballast[EVICTION_BYTES];
    for (size_t i = 0; i < sizeof ballast; i += 64) {
        ballast[i] = (char)(ballast[i] + 1);
    }
}

typedef void calls_function(int count);

static void no_calls([[maybe_unused]] int count) {
}

static __attribute__((noinline)) void simple_calls(int count) {
    static __thread int number;
    for (int i = 0, n = number; i < count; i++, n++) {
        LOG("agent %d saw %d at %f", "agent {} saw {} at {:f}", n, n & 1023, n * 0.37);
    }
    number += count;
}

static void mix_calls(int count) {
    static __thread uint64_t state;
    for (int i = 0; i < count; i++) {
        log_mix(&state);
    }
}

static void disabled_calls(int count) {
    for (int i = 0; i < count; i++) {
        LOG_DISABLED("agent %d saw %d at %f", "agent {} saw {} at {:f}", i, i & 1023, i * 0.37);
    }
}

static void sample_calls(calls_function *timed, int burst, double *samples, int count) {
    calls_function *volatile calls = timed; /* so that it is not inlined */
    for (int i = 0; i < count; i++) {
        if (burst == 1) {
            evict_caches();
        }
        for (const double due = now_ns() + (double)BURST_INTERVAL_NS; now_ns() < due;) {
        }
        const double start = now_ns();
        calls(burst);
        /* Some processors' clocks move in steps as long as a call. Spreading the samples evenly
         * over a step lets a percentile fall between two. */
        samples[i] = now_ns() - start + (i % CLOCK_STEP_NS - (CLOCK_STEP_NS - 1) / 2.0);
    }
    qsort(samples, (size_t)count, sizeof *samples, by_value);
}

/* Nanoseconds a call, less what the clock takes. */
static void time_calls(const char *name, calls_function *calls, int burst) {
    static double samples[SAMPLES];
    sample_calls(no_calls, BURST, samples, SAMPLES / 10);
    const double overhead = samples[SAMPLES / 20];
    for (int round = 0; round < 20; round++) { /* touches all of the logger's queue */
        calls(1000);
        logger_flush();
    }
    sample_calls(calls, burst, samples, SAMPLES);
    printf("%s_p50=%f %s_p99=%f\n", name, (samples[SAMPLES / 2] - overhead) / burst, name,
           (samples[SAMPLES * 99 / 100] - overhead) / burst);
}

static void time_loop(const char *name, calls_function *calls, int count) {
    const double start = now_ns();
    calls(count);
    printf("%s=%f\n", name, (now_ns() - start) / count);
}

typedef struct flood_share {
    calls_function *calls;
    int count;
} flood_share;

static void *run_share(void *user) {
    const flood_share *share = (const flood_share *)user;
    share->calls(share->count);
    return nullptr;
}

static void run_on_threads(calls_function *calls, int count, int thread_count) {
    pthread_t threads[THREAD_LIMIT];
    flood_share share = {calls, count / thread_count};
    for (int i = 0; i < thread_count; i++) {
        pthread_create(&threads[i], nullptr, run_share, &share);
    }
    for (int i = 0; i < thread_count; i++) {
        pthread_join(threads[i], nullptr);
    }
    logger_flush();
}

/* Starts when its input ends, so that a reader can attach first. */
static void flood(calls_function *calls, char **words) {
    const int count = (int)strtol(words[2], nullptr, 10);
    const int thread_count = (int)strtol(words[3], nullptr, 10);
    calls(1); /* a logger may calibrate its clock on the first */
    logger_flush();
    while (getchar() != EOF) {
    }
    const double start = now_ns();
    const double cpu = clock_ns(CLOCK_PROCESS_CPUTIME_ID);
    run_on_threads(calls, count, thread_count < THREAD_LIMIT ? thread_count : THREAD_LIMIT);
    printf("began=%f ended=%f cpu=%f\n", start / 1e9, now_ns() / 1e9,
           (clock_ns(CLOCK_PROCESS_CPUTIME_ID) - cpu) / count);
}

static void *time_first_call(void *user) {
    const double start = now_ns();
    simple_calls(1);
    printf("first=%f\n", (now_ns() - start) / 1e3);
    return user;
}

/* The first call of a thread that starts once the game is under way. */
static void late_thread(void) {
    simple_calls(1);
    sleep_ns(500000000);
    pthread_t thread;
    pthread_create(&thread, nullptr, time_first_call, nullptr);
    pthread_join(thread, nullptr);
}

static void idle(void) {
    late_thread();
    run_on_threads(simple_calls, 4000, 4);
    const double start = now_ns();
    const double cpu = clock_ns(CLOCK_PROCESS_CPUTIME_ID);
    sleep_ns(500000000);
    printf("cpu=%f\n", 100 * (clock_ns(CLOCK_PROCESS_CPUTIME_ID) - cpu) / (now_ns() - start));
}

static double resident_mb(void) {
    char status[4096] = "";
    FILE *file = fopen("/proc/self/status", "r");
    if (file) {
        status[fread(status, 1, sizeof status - 1, file)] = '\0';
        fclose(file);
    }
    const char *found = strstr(status, "VmRSS:");
    return found ? strtod(found + strlen("VmRSS:"), nullptr) * 1024 / 1e6 : 0;
}

/* `own_trial`, unless null, runs the trials that only one logger has. */
static int run_trial(int count, char **words, void (*own_trial)(int count, char **words)) {
    const char *name = count > 1 ? words[1] : "";
    const double resident = resident_mb();
    const double start = now_ns();
    logger_start();
    printf("start=%f\n", (now_ns() - start) / 1e6);
    if (strcmp(name, "calls") == 0) {
        time_calls("warm", simple_calls, BURST);
        time_calls("cold", simple_calls, 1);
        time_calls("mix", mix_calls, BURST);
        time_loop("disabled", disabled_calls, 20000000);
    } else if ((strcmp(name, "simple") == 0 || strcmp(name, "mix") == 0) && count == 4) {
        flood(name[0] == 's' ? simple_calls : mix_calls, words);
    } else if (strcmp(name, "idle") == 0) {
        idle();
    } else if (own_trial) {
        own_trial(count, words);
    }
    printf("memory=%f\n", resident_mb() - resident);
    logger_stop();
    return 0;
}

#endif
