/* A game for testing the server. It runs its arguments as command lines, then frames until `quit`.
 * ROTATE_BYTES and ROTATE_KEEP set up rotation, and STARVE fails that allocation of the start. */
#include <lmsg.h>

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

enum {
    THREAD_LIMIT = 8,
    DESCRIPTOR_LIMIT = 64
};

static bool running = true;
static uint64_t counted;
static _Atomic int64_t heap_bytes;
static _Atomic int64_t until_failure;

static void nap(long microseconds) {
    nanosleep(&(struct timespec){.tv_nsec = microseconds * 1000}, nullptr);
}

static void *resize(void *block, size_t old_size, size_t new_size, void *) {
    if (new_size > 0 && until_failure > 0 && --until_failure == 0) {
        return nullptr;
    }
    heap_bytes += (int64_t)new_size - (int64_t)old_size;
    if (new_size == 0) {
        free(block);
        return nullptr;
    }
    return realloc(block, new_size);
}

/* ---- emit: threads log "THREAD NUMBER PADDING", and the last to end replies ---- */

static struct {
    lmsg_call *call;
    uint64_t count;
    uint64_t rate;
    char *padding;
    _Atomic int unfinished;
    int started;
    pthread_t threads[THREAD_LIMIT];
} emission;

static void *emit_lines(void *index) {
    for (uint64_t i = 1; i <= emission.count; i++) {
        LMSG_INFO("emit", "%d %llu %s", (int)(intptr_t)index, (unsigned long long)i,
                  emission.padding);
        if (emission.rate > 0 && i % (emission.rate / 1000) == 0) {
            nap(1000);
        }
    }
    emission.unfinished--;
    return nullptr;
}

static void emit(lmsg_call *call, void *) {
    const size_t size = lmsg_arg_uint(call, "size");
    emission.call = call;
    emission.count = lmsg_arg_uint(call, "count");
    emission.rate = lmsg_arg_uint(call, "rate");
    emission.padding = memset(calloc(size + 1, 1), 'x', size);
    emission.unfinished = emission.started = (int)lmsg_arg_int(call, "threads");
    for (intptr_t i = 0; i < emission.started; i++) {
        pthread_create(&emission.threads[i], nullptr, emit_lines, (void *)i);
    }
    lmsg_defer(call);
}

static void finish_emission(void) {
    if (emission.call && emission.unfinished == 0) {
        while (emission.started > 0) {
            pthread_join(emission.threads[--emission.started], nullptr);
        }
        free(emission.padding);
        lmsg_finish(emission.call);
        emission.call = nullptr;
    }
}

/* ---- later: a reply that comes frames later, with progress on the way ---- */

static lmsg_call *pending;
static int64_t frames_left;

static void later(lmsg_call *call, void *) {
    pending = call;
    frames_left = lmsg_arg_int(call, "frames");
    lmsg_defer(call);
}

static void advance_pending(void) {
    if (pending && --frames_left > 0 && frames_left % 10 == 0) {
        lmsg_progress(pending, "%d left", (int)frames_left);
    } else if (pending && frames_left <= 0) {
        lmsg_print(pending, "done");
        lmsg_finish(pending);
        pending = nullptr;
    }
}

/* ---- The rest ---- */

static void count(lmsg_call *call, void *) {
    counted += lmsg_arg_uint(call, "by");
    lmsg_print(call, "%llu", (unsigned long long)counted);
    lmsg_return_json(call, "%llu", (unsigned long long)counted);
}

static void big(lmsg_call *call, void *) {
    const size_t size = lmsg_arg_uint(call, "size");
    char *text = memset(calloc(size + 1, 1), (int)lmsg_arg_int(call, "byte"), size);
    lmsg_print(call, "%s", text);
    free(text);
}

static void levels(lmsg_call *, void *) {
    for (int level = LMSG_LEVEL_TRACE; level <= LMSG_LEVEL_FATAL; level++) {
        lmsg_write(level, "levels", "text", 4);
    }
}

static void await_signal(void) {
    sigset_t wanted;
    int received;
    sigemptyset(&wanted);
    sigaddset(&wanted, SIGUSR1);
    sigwait(&wanted, &received);
}

static void hang(lmsg_call *call, void *) {
    lmsg_progress(call, "hanging");
    await_signal();
}

static void hog(lmsg_call *call, void *) {
    int held[DESCRIPTOR_LIMIT];
    size_t taken = 0;
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){DESCRIPTOR_LIMIT, DESCRIPTOR_LIMIT});
    while (taken < DESCRIPTOR_LIMIT && (held[taken] = open("/dev/null", O_RDONLY)) >= 0) {
        taken++;
    }
    hang(call, nullptr);
    while (taken > 0) {
        close(held[--taken]);
    }
}

static void heap(lmsg_call *call, void *) {
    lmsg_return_json(call, "%lld", (long long)heap_bytes);
}

static void starve(lmsg_call *call, void *) {
    lmsg_return_json(call, "%lld",
                     (long long)atomic_exchange(&until_failure, lmsg_arg_int(call, "after")));
}

static void leave_folder(lmsg_call *call, void *) {
    if (chdir("/") != 0) {
        lmsg_fail(call, "cannot");
    }
}

static void quit(lmsg_call *call, void *) {
    lmsg_print(call, "leaving");
    if (lmsg_arg_bool(call, "abruptly")) {
        exit(0);
    }
    running = false;
}

static void add_commands(void) {
    const struct {
        const char *name, *arguments, *help;
        lmsg_handler *handler;
    } commands[] = {
        {"emit", "count:uint64 [threads:int:1..8]=1 [size:uint32] [rate:uint32]", "Logs", emit},
        {"later", "frames:int", "Replies later", later},
        {"count", "[by:uint64]=1", "Adds to a counter", count},
        {"big", "size:uint32 [byte:uint8]=120", "Prints a long line", big},
        {"levels", "", "Logs at each level", levels},
        {"hang", "", "Holds the game's thread until SIGUSR1", hang},
        {"hog", "", "Holds every descriptor until SIGUSR1", hog},
        {"heap", "", "Returns the bytes that libmsg holds", heap},
        {"starve", "after:int", "Fails one allocation; returns what was left of the last", starve},
        {"leave_folder", "", "Changes the working folder", leave_folder},
        {"quit", "[abruptly:bool]", "Ends the game", quit},
    };
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        lmsg_add_command(commands[i].name, commands[i].arguments, commands[i].help,
                         commands[i].handler, nullptr, nullptr);
    }
}

static uint32_t setting(const char *name) {
    const char *text = getenv(name);
    return text ? (uint32_t)strtoul(text, nullptr, 10) : 0;
}

static void ignore_reply([[maybe_unused]] const char *output, [[maybe_unused]] const char *error,
                         void *) {
}

int main(int argc, char **argv) {
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGUSR1);
    pthread_sigmask(SIG_BLOCK, &blocked, nullptr);
    lmsg_set_allocator(resize, nullptr);
    add_commands();
    LMSG_INFO("game", "starting");
    until_failure = setting("STARVE");
    if (lmsg_start(&(lmsg_config){.name = "served",
                                  .file_rotate_bytes = setting("ROTATE_BYTES"),
                                  .file_rotate_keep = setting("ROTATE_KEEP")}) != 0) {
        return 2;
    }
    for (int i = 1; i < argc; i++) {
        lmsg_run(argv[i], ignore_reply, nullptr);
    }
    while (running) {
        lmsg_frame();
        finish_emission();
        advance_pending();
        nap(500);
    }
    lmsg_stop();
    return until_failure > 0 ? 3 : 0;
}
