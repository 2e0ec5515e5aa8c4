/* A game whose Nth allocation in libmsg fails, or with "from" all from then on, while it uses each
 * part of the library and serves a client. It prints how many allocations there were.
 *
 *     starved_posix N [from] */
#include <lmsg.h>

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

typedef struct Hit {
    int32_t target;
    const char *cause;
} Hit;
LMSG_TYPE(Hit, LMSG_LEVEL_INFO, "combat", "A hit", LMSG_FIELD(target, "who"),
          LMSG_FIELD(cause, "why"));

static atomic_long allocations;
static long first_failing;
static bool fails_for_good;

static void *resize(void *block, [[maybe_unused]] size_t old_size, size_t new_size, void *) {
    if (new_size == 0) {
        free(block);
        return nullptr;
    }
    const long number = atomic_fetch_add(&allocations, 1) + 1;
    const bool fails = fails_for_good ? number >= first_failing : number == first_failing;
    return fails ? nullptr : realloc(block, new_size);
}

static void on_hit(const Hit *hit, void *) {
    LMSG_INFO("combat", "hit by %s", hit->cause);
}

static void greet(lmsg_call *call, void *) {
    lmsg_print(call, "hello, %s", lmsg_arg_text(call, "name"));
    lmsg_return_json(call, "[%d]", 1);
}

/* Whatever fails, the game must answer or hang up. */
static void serve_a_client(void) {
    static const char requests[] =
        "alias hi greet; hi you; set speed 2; send Hit 1 lava; wait 1; help; nonsense\n"
        "[{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"describe\"},"
        "{\"jsonrpc\":\"2.0\",\"id\":2,\"method\":\"complete\",\"params\":{\"line\":\"set s\"}},"
        "{\"jsonrpc\":\"2.0\",\"id\":3,\"method\":\"exec\",\"params\":{\"argv\":[\"vars\"]}}]\n";
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s/starved.%d.sock", getenv("LMSG_DIR"),
             (int)getpid());
    const int client = socket(AF_UNIX, SOCK_STREAM, 0);
    if (connect(client, (const struct sockaddr *)&address, sizeof address) == 0) {
        send(client, requests, sizeof requests - 1, MSG_NOSIGNAL);
        shutdown(client, SHUT_WR);
        char reply[4096];
        for (ssize_t got = 1; got > 0 || (got < 0 && errno == EAGAIN); usleep(100)) {
            lmsg_frame();
            got = recv(client, reply, sizeof reply, MSG_DONTWAIT);
        }
    }
    close(client);
}

int main(int argc, char **argv) {
    static float speed = 1;
    first_failing = argc > 1 ? strtol(argv[1], nullptr, 10) : 0;
    fails_for_good = argc > 2;
    lmsg_set_allocator(resize, nullptr);

    LMSG_INFO("starved", "line %d", 1);
    const int started = lmsg_start(&(lmsg_config){.name = "starved", .level = "trace,ai=warn"});
    LMSG_BIND("speed", speed, "0..9", "How fast");
    LMSG_LISTEN(Hit, on_hit, nullptr);
    lmsg_add_command("greet", "name", "Says hello", greet, nullptr, nullptr);
    LMSG_PUBLISH(Hit, (Hit){7, "a rock"});
    LMSG_PLOT("speed", 1.5);
    lmsg_run("greet me; define lives 3", nullptr, nullptr);
    serve_a_client();
    lmsg_thread_name("renamed");
    LMSG_INFO("starved", "line %s", "2");
    lmsg_write(LMSG_LEVEL_INFO, "starved", "line 3", 6);
    lmsg_stop();
    printf("%d %ld\n", started, atomic_load(&allocations));
    return 0;
}
