/* A game that does to libmsg what real programs do. Its first argument names the scenario, and it
 * exits with 0 if all went as it should. */
#include <lmsg.h>

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define CHECK(condition) check((condition), __LINE__)

enum {
    DESCRIPTOR_RANGE = 256,
    BUSY_THREADS = 3,
};

static const char *argument;
static atomic_int lines_logged;
static atomic_bool enough;

static void check(bool holds, int line) {
    if (!holds) {
        fprintf(stderr, "the check on line %d failed\n", line);
        _exit(1);
    }
}

static void start(void) {
    CHECK(lmsg_start(&(lmsg_config){.name = "host"}) == 0);
}

static int count_descriptors(bool inherited_only) {
    int count = 0;
    for (int descriptor = 0; descriptor < DESCRIPTOR_RANGE; descriptor++) {
        const int flags = fcntl(descriptor, F_GETFD);
        count += flags >= 0 && !(inherited_only && flags & FD_CLOEXEC);
    }
    return count;
}

static void *keep_logging(void *unused) {
    while (!atomic_load(&enough)) {
        LMSG_TRACE("busy", "line %d", atomic_fetch_add(&lines_logged, 1));
    }
    return unused;
}

static void start_busy_threads(pthread_t *threads) {
    for (int i = 0; i < BUSY_THREADS; i++) {
        CHECK(pthread_create(&threads[i], nullptr, keep_logging, nullptr) == 0);
    }
    while (atomic_load(&lines_logged) < 20000) {
        sched_yield();
    }
}

static void stop_busy_threads(const pthread_t *threads) {
    atomic_store(&enough, true);
    for (int i = 0; i < BUSY_THREADS; i++) {
        CHECK(pthread_join(threads[i], nullptr) == 0);
    }
}

/* ---- Forks ---- */

static void act_as_child(void) {
    for (int i = 0; i < 20000; i++) {
        LMSG_ERROR("child", "line %d, more than a ring holds", i);
    }
    lmsg_write(LMSG_LEVEL_ERROR, "child", "text", 4);
    lmsg_frame();
    lmsg_flush();
}

static void forks(void) {
    const int inherited = count_descriptors(true);
    pthread_t threads[BUSY_THREADS];
    start();
    LMSG_INFO("host", "before");
    start_busy_threads(threads);
    CHECK(count_descriptors(true) == inherited);
    for (int i = 0; i < 10; i++) {
        const pid_t child = fork();
        if (child == 0) {
            act_as_child();
            if (i % 2 == 0) {
                execlp("true", "true", (char *)nullptr);
                _exit(1);
            }
            exit(0);
        }
        int status;
        CHECK(waitpid(child, &status, 0) == child && status == 0);
    }
    stop_busy_threads(threads);
    LMSG_INFO("host", "after");
    puts("forked");
    fflush(stdout);
    getchar();
}

/* Forks at its first line of input. Both processes then live until the input ends. */
static void orphan(void) {
    start();
    getchar();
    if (fork() == 0) {
        puts("forked");
        fflush(stdout);
    }
    getchar();
    _exit(0);
}

/* ---- Ways to end ---- */

static void *log_and_exit(void *unused) {
    LMSG_INFO("host", "goodbye");
    exit(0);
    return unused;
}

static void exit_from_a_thread(void) {
    pthread_t threads[BUSY_THREADS + 1];
    start();
    start_busy_threads(threads);
    CHECK(pthread_create(&threads[BUSY_THREADS], nullptr, log_and_exit, nullptr) == 0);
    pthread_detach(threads[BUSY_THREADS]);
    for (;;) {
        LMSG_TRACE("busy", "frame");
        lmsg_frame();
    }
}

static void exit_on_signal([[maybe_unused]] int signal_number) {
    exit(0); /* NOLINT(bugprone-signal-handler): it is unsafe, and games do it */
}

static void exit_from_a_signal(void) {
    signal(SIGTERM, exit_on_signal);
    start();
    LMSG_INFO("host", "ready");
    keep_logging(nullptr);
}

static void restarts(void) {
    pthread_t threads[BUSY_THREADS];
    start();
    lmsg_stop();
    const int descriptors = count_descriptors(false);
    for (int run = 1; run <= 3; run++) {
        LMSG_INFO("host", "before run %d", run);
        start();
        CHECK(lmsg_start(nullptr) == LMSG_ERROR_STATE);
        LMSG_INFO("host", "in run %d", run);
        if (run == 3) {
            start_busy_threads(threads);
        }
        lmsg_stop();
        lmsg_stop();
        lmsg_frame();
        lmsg_flush();
    }
    for (int run = 0; run < 3; run++) {
        CHECK(lmsg_start(&(lmsg_config){.name = "busy"}) == 0);
        lmsg_stop();
    }
    stop_busy_threads(threads);
    CHECK(count_descriptors(false) == descriptors);
}

/* ---- A host that has little ---- */

static void closed_streams(void) {
    for (int descriptor = 0; descriptor <= STDERR_FILENO; descriptor++) {
        close(descriptor);
    }
    start();
    LMSG_INFO("host", "no streams");
    while (access(argument, F_OK) != 0) {
        lmsg_frame();
        usleep(1000);
    }
    lmsg_stop();
    for (int descriptor = 0; descriptor <= STDERR_FILENO; descriptor++) {
        CHECK(fcntl(descriptor, F_GETFD) < 0);
    }
}

/* Starts with no free descriptor, then with one, and so on, until there are plenty. */
static void few_descriptors(void) {
    const int plenty = 24;
    CHECK(setrlimit(RLIMIT_NOFILE, &(struct rlimit){DESCRIPTOR_RANGE, DESCRIPTOR_RANGE}) == 0);
    int last = -1;
    for (int descriptor; (descriptor = dup(STDIN_FILENO)) >= 0;) {
        last = descriptor;
    }
    for (int spare = 0; spare <= plenty; close(last - spare++)) {
        const int result = lmsg_start(&(lmsg_config){.name = spare < plenty ? "few" : "host"});
        CHECK(spare < plenty ? result == 0 || result == LMSG_ERROR_SYSTEM : result == 0);
        LMSG_INFO("host", "%d spare", spare);
        lmsg_frame();
        lmsg_flush();
        lmsg_stop();
    }
}

/* ---- Code and threads that come and go ---- */

static void *log_once(void *number) {
    LMSG_INFO("host", "thread %zu", (size_t)number);
    return nullptr;
}

static void short_lived_threads(void) {
    start();
    for (size_t first = 0; first < strtoul(argument, nullptr, 10); first += 10) {
        pthread_t threads[10];
        for (size_t i = 0; i < 10; i++) {
            CHECK(pthread_create(&threads[i], nullptr, log_once, (void *)(first + i)) == 0);
        }
        for (size_t i = 0; i < 10; i++) {
            pthread_join(threads[i], nullptr);
        }
    }
}

static void unloaded_module(void) {
    for (int round = 0; round < 3; round++) {
        if (round == 1) {
            start();
        }
        void *module = dlopen(argument, RTLD_NOW);
        CHECK(module != nullptr);
        void (*run)(int);
        *(void **)&run = dlsym(module, "plugin_run");
        run(round);
        dlclose(module);
        CHECK(dlopen(argument, RTLD_NOW | RTLD_NOLOAD) == nullptr);
    }
}

static void say_once(lmsg_call *call, void *) {
    CHECK(lmsg_remove_command("once") == 0);
    for (int i = 0; i < 20000; i++) {
        LMSG_TRACE("busy", "line %d, more than a ring holds", i);
    }
    lmsg_flush();
    lmsg_frame();
    LMSG_INFO("host", "%s", lmsg_arg_text(call, "word"));
}

static void handler_that_removes_itself(void) {
    start();
    CHECK(lmsg_add_command("once", "word", "Runs only once", say_once, nullptr, nullptr) == 0);
    CHECK(lmsg_run("once first", nullptr, nullptr) == 0);
    CHECK(lmsg_run("once second", nullptr, nullptr) == LMSG_ERROR_FAILED);
}

/* ---- What libmsg must leave as it is ---- */

static void own_settings(void) {
    struct sigaction before[32] = {};
    sigset_t mask;
    for (int number = 1; number < 32; number++) {
        sigaction(number, nullptr, &before[number]);
    }
    CHECK(setlocale(LC_ALL, "C.UTF-8") != nullptr);
    const int input_flags = fcntl(STDIN_FILENO, F_GETFL);
    start();
    errno = EDOM;
    LMSG_INFO("host", "the first call %s", "registers and takes a ring");
    CHECK(errno == EDOM);
    lmsg_frame();
    lmsg_flush();
    pthread_sigmask(SIG_SETMASK, nullptr, &mask);
    for (int number = 1; number < 32; number++) {
        struct sigaction after = {};
        sigaction(number, nullptr, &after);
        CHECK(after.sa_handler == before[number].sa_handler && !sigismember(&mask, number));
    }
    CHECK(strcmp(setlocale(LC_ALL, nullptr), "C.UTF-8") == 0);
    CHECK(fcntl(STDIN_FILENO, F_GETFL) == input_flags);
}

#define SCENARIO(function) {#function, function}

static const struct {
    const char *name;
    void (*play)(void);
} SCENARIOS[] = {
    SCENARIO(forks),
    SCENARIO(orphan),
    SCENARIO(exit_from_a_thread),
    SCENARIO(exit_from_a_signal),
    SCENARIO(restarts),
    SCENARIO(closed_streams),
    SCENARIO(few_descriptors),
    SCENARIO(short_lived_threads),
    SCENARIO(unloaded_module),
    SCENARIO(handler_that_removes_itself),
    SCENARIO(own_settings),
};

int main(int argc, char **argv) {
    argument = argc > 2 ? argv[2] : "";
    for (size_t i = 0; argc > 1 && i < sizeof SCENARIOS / sizeof *SCENARIOS; i++) {
        if (strcmp(argv[1], SCENARIOS[i].name) == 0) {
            SCENARIOS[i].play();
            return 0;
        }
    }
    return 2;
}
