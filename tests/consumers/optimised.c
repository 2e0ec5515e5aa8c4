/* What an optimiser might do to a log call that is inline. Ends with a crash. */
#define _GNU_SOURCE 1
#include <lmsg.h>

#include <pthread.h>
#include <ucontext.h>

static ucontext_t fiber;
static ucontext_t worker;

static void run_fiber(void) {
    for (int turn = 0;; turn++) {
        LMSG_INFO("fiber", "turn %d", turn);
        swapcontext(&fiber, &worker);
    }
}

/* Threads take turns, and each stays alive until all have had theirs. */
static void *resume_fiber(void *user) {
    const char *const *name = (const char *const *)user;
    lmsg_thread_name(*name);
    for (int i = 0; i < 2; i++) {
        swapcontext(&worker, &fiber);
    }
    pthread_t next;
    if (name[1] && pthread_create(&next, NULL, resume_fiber, (void *)(name + 1)) == 0) {
        pthread_join(next, NULL);
    }
    return NULL;
}

/* Never called, since the processor may be another. */
#ifdef __x86_64__
__attribute__((used, target("arch=haswell"))) static void log_for_another_processor(int number) {
    LMSG_INFO("simd", "%d", number);
}
#endif

static void log_every_count(int n) {
    LMSG_INFO("count", "none");
    LMSG_INFO("count", "%d %.1f %llu", n++, 0.5F, 1ULL << 63);
    LMSG_INFO("count", "%d %.1Lf", n++, 2.5L);
    LMSG_INFO("count", "%d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d", n, 1, 2, 3, 4, 5, 6, 7, 8,
              9, 10, 11, 12, 13, 14, -15);
}

int main(int count, char **words) {
    static const char *const NAMES[] = {"first", "second", NULL};
    static char stack[256 * 1024];
    (void)words;
    lmsg_start(NULL);
    getcontext(&fiber);
    fiber.uc_stack.ss_sp = stack;
    fiber.uc_stack.ss_size = sizeof stack;
    makecontext(&fiber, run_fiber, 0);
    resume_fiber((void *)NAMES);
    log_every_count(count);
    log_every_count(count + 10);
    for (int divisor = count + 1;; divisor--) {
        LMSG_INFO("crash", "dividing by %d", divisor);
        stack[0] = (char)(stack[1] / divisor); /* NOLINT(clang-analyzer-core.DivideZero) */
        if (divisor == 0) {
            __builtin_trap();
        }
    }
}
