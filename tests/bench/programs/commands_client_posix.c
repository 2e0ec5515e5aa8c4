/* Times a request line, and prints `us=` for the median round trip or `rate=` for a second's worth.
 *
 *     commands_client_posix trip|pipeline COUNT LINE [SOCKET]
 *
 * With no socket, the other end is a child process that sends each byte straight back. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <time.h>
#include <unistd.h>

enum {
    BLOCK_SIZE = 64 * 1024,
    LINES_PER_WRITE = 100
};

typedef struct trial {
    int socket;
    size_t count;
    char *lines;   /* LINES_PER_WRITE copies */
    size_t length; /* of one */
} trial;

static void require(bool condition, const char *what) {
    if (!condition) {
        fprintf(stderr, "cannot %s\n", what);
        exit(1);
    }
}

static double now_us(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e6 + (double)time.tv_nsec / 1e3;
}

static void send_all(int socket, const char *bytes, size_t length) {
    require(write(socket, bytes, length) == (ssize_t)length, "write");
}

static int connect_to_echo(void) {
    int ends[2];
    require(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0, "make sockets");
    if (fork() == 0) {
        static char block[BLOCK_SIZE];
        close(ends[0]);
        for (ssize_t length; (length = read(ends[1], block, sizeof block)) > 0;) {
            send_all(ends[1], block, (size_t)length);
        }
        _exit(0);
    }
    return ends[0];
}

static int connect_to_game(const char *path) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s", path);
    const int game = socket(AF_UNIX, SOCK_STREAM, 0);
    require(connect(game, (const struct sockaddr *)&address, sizeof address) == 0, "connect");
    return game;
}

static void await_replies(int socket, size_t count) {
    static char block[BLOCK_SIZE + 1];
    while (count > 0) {
        const ssize_t length = read(socket, block, BLOCK_SIZE);
        require(length > 0, "read");
        block[length] = '\0';
        require(!strstr(block, "\"error\":"), "time a request that fails");
        for (const char *end = block; (end = strchr(end, '\n')) != nullptr; end++) {
            count--;
        }
    }
}

static int compare(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void time_trips(const trial *self) {
    double *times = calloc(self->count, sizeof *times);
    require(times != nullptr, "allocate");
    for (size_t i = 0; i < self->count; i++) {
        const double start = now_us();
        send_all(self->socket, self->lines, self->length);
        await_replies(self->socket, 1);
        times[i] = now_us() - start;
    }
    qsort(times, self->count, sizeof *times, compare);
    printf("us=%f\n", times[self->count / 2]);
    free(times);
}

static void *send_everything(void *user) {
    const trial *self = user;
    for (size_t left = self->count, now; left > 0; left -= now) {
        now = left < LINES_PER_WRITE ? left : LINES_PER_WRITE;
        send_all(self->socket, self->lines, now * self->length);
    }
    return nullptr;
}

static void time_pipeline(trial *self) {
    const double start = now_us();
    pthread_t sender;
    require(pthread_create(&sender, nullptr, send_everything, self) == 0, "start a thread");
    await_replies(self->socket, self->count);
    printf("rate=%f\n", (double)self->count / (now_us() - start) * 1e6);
    pthread_join(sender, nullptr);
}

int main(int argc, char **argv) {
    require(argc >= 4, "tell what to time");
    trial self = {.socket = argc > 4 ? connect_to_game(argv[4]) : connect_to_echo(),
                  .count = strtoul(argv[2], nullptr, 10),
                  .length = strlen(argv[3]) + 1};
    self.lines = malloc(LINES_PER_WRITE * self.length + 1);
    require(self.lines != nullptr && self.count > 0, "allocate");
    for (size_t i = 0; i < LINES_PER_WRITE; i++) {
        snprintf(self.lines + i * self.length, self.length + 1, "%s\n", argv[3]);
    }
    if (strcmp(argv[1], "trip") == 0) {
        time_trips(&self);
    } else {
        time_pipeline(&self);
    }
    free(self.lines);
    return 0;
}
