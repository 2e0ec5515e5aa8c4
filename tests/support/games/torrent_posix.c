/* A game whose threads log numbered lines as fast as they can, large ones among the small, and
 * count in a shared file each call that has returned.
 *
 *     torrent_posix COUNTS THREADS LARGE_EVERY [LINES [exit|segv|abort|kill|stop|wait]]
 *
 * Thread T is named "tT". Its line N is "N LENGTH FILL": LENGTH times the letter N % 26. */
#include <lmsg.h>

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    THREAD_LIMIT = 64,
    LARGEST = 400 * 1000,
};

static _Atomic uint64_t *returned;
static uint64_t large_every;
static uint64_t line_count = UINT64_MAX;

static void *pour(void *user) {
    const size_t index = (size_t)user;
    char name[24];
    snprintf(name, sizeof name, "t%zu", index);
    lmsg_thread_name(name);

    char *fill = malloc(LARGEST);
    for (unsigned long long n = 1; fill && n <= line_count; n++) {
        const unsigned long long mixed = (n + index * 7919) * 2654435761U >> 8;
        const bool large = large_every > 0 && mixed % large_every == 0;
        const int length = (int)(large ? n * 104729 % LARGEST : mixed % 60);
        memset(fill, 'a' + (int)(n % 26), (size_t)length);
        LMSG_INFO("torrent", "%llu %d %.*s", n, length, length, fill);
        atomic_store_explicit(&returned[index], n, memory_order_release);
    }
    free(fill);
    return nullptr;
}

static void end_by(const char *way) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    LMSG_FATAL("torrent.end", "last words before %s", way);
    if (strcmp(way, "segv") == 0) {
        raise(SIGSEGV);
    } else if (strcmp(way, "abort") == 0) {
        abort();
    } else if (strcmp(way, "kill") == 0) {
        raise(SIGKILL);
    } else if (strcmp(way, "stop") == 0) {
        raise(SIGSTOP);
    } else if (strcmp(way, "wait") == 0) {
        (void)getchar();
    }
}

int main(int argc, char **argv) {
    const size_t size = THREAD_LIMIT * sizeof *returned;
    const int counts = argc > 3 ? open(argv[1], O_RDWR | O_CREAT, 0600) : -1;
    if (counts < 0 || ftruncate(counts, (off_t)size) != 0) {
        return 2;
    }
    returned = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, counts, 0);
    const size_t thread_count = strtoul(argv[2], nullptr, 10) % THREAD_LIMIT;
    large_every = strtoull(argv[3], nullptr, 10);
    if (argc > 4) {
        line_count = strtoull(argv[4], nullptr, 10);
    }
    if (lmsg_start(&(lmsg_config){.name = "torrent"}) != 0) {
        return 3;
    }

    pthread_t threads[THREAD_LIMIT];
    for (size_t i = 0; i < thread_count; i++) {
        pthread_create(&threads[i], nullptr, pour, (void *)i);
    }
    for (size_t i = 0; i < thread_count; i++) {
        pthread_join(threads[i], nullptr);
    }
    end_by(argc > 5 ? argv[5] : "exit");
    return 0;
}
