/* A game with a type, variables and commands of every sort. It runs in the environment's locale. */
#include <lmsg.h>

#include <dlfcn.h>
#include <locale.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#pragma pack(push, 1)
typedef struct Everything {
    bool flag;
    int8_t i8;
    uint8_t u8;
    int16_t i16;
    uint16_t u16;
    int32_t i32;
    uint32_t u32;
    int64_t i64;
    uint64_t u64;
    float f32;
    double f64;
    enum {
        NORTH,
        EAST,
        SOUTH
    } side;
    float at[3];
    char name[24];
    const char *text;
} Everything;
#pragma pack(pop)
LMSG_TYPE(Everything, LMSG_LEVEL_DEBUG, "test", "One of each", LMSG_FIELD(flag, ""),
          LMSG_FIELD(i8, ""), LMSG_FIELD(u8, ""), LMSG_FIELD(i16, ""), LMSG_FIELD(u16, ""),
          LMSG_FIELD(i32, ""), LMSG_FIELD(u32, ""), LMSG_FIELD(i64, ""), LMSG_FIELD(u64, ""),
          LMSG_FIELD(f32, ""), LMSG_FIELD(f64, ""),
          LMSG_FIELD_AS(side, "north|east|south", "where to"), LMSG_FIELD(at, ""),
          LMSG_FIELD(name, ""), LMSG_FIELD(text, ""));

typedef struct Key {
    uint32_t code;
} Key;
LMSG_INPUT_TYPE(Key, LMSG_LEVEL_INFO, "input", "A key", LMSG_FIELD(code, ""));

static double speed = 1.5;
static char title[40] = "untitled";
static uint64_t frames;
static bool ticking; /* three ticks to a frame, while not paused */
static bool paused;
static _Atomic bool quitting;
static lmsg_call *loading;
static int frames_to_load;

static uint64_t random_bits(uint64_t *seed) {
    static const uint64_t extremes[] = {0,
                                        UINT64_MAX,
                                        INT64_MAX,
                                        (uint64_t)INT64_MIN,
                                        0x7FF0000000000000,
                                        0xFFF0000000000000,
                                        0x80000000,
                                        0x7F800000,
                                        0xFF800000,
                                        1};
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    const uint64_t bits = (*seed ^ *seed >> 31) * 0xd6e8feb86659fd93;
    return bits >> 62 ? bits ^ bits >> 32 : extremes[(bits >> 32) % 10];
}

static void random_text(uint64_t *seed, char *text, size_t size) {
    static const char *const pieces[] = {"a", " ", "\"", "\\", ";",    "\n",   "#",
                                         "=", ",", "é",  "語", "\xFF", "\x1B", "\t"};
    size_t length = 0;
    memset(text, 0, size);
    for (uint64_t count = random_bits(seed) % 8; count > 0; count--) {
        length +=
            (size_t)snprintf(text + length, size - length, "%s", pieces[random_bits(seed) % 14]);
    }
}

#define RANDOMISE(object) memcpy(&(object), &(uint64_t){random_bits(&seed)}, sizeof(object))

static void publish_random(lmsg_call *call, void *) {
    uint64_t seed = lmsg_arg_uint(call, "seed");
    char text[32];
    Everything message = {
        .flag = random_bits(&seed) % 2, .side = random_bits(&seed) % 4, .text = text};
    RANDOMISE(message.i8);
    RANDOMISE(message.u8);
    RANDOMISE(message.i16);
    RANDOMISE(message.u16);
    RANDOMISE(message.i32);
    RANDOMISE(message.u32);
    RANDOMISE(message.i64);
    RANDOMISE(message.u64);
    RANDOMISE(message.f32);
    RANDOMISE(message.f64);
    for (size_t i = 0; i < 3; i++) {
        RANDOMISE(message.at[i]);
    }
    random_text(&seed, message.name, sizeof message.name);
    random_text(&seed, text, sizeof text);
    LMSG_PUBLISH(Everything, message);
    RANDOMISE(speed);
    random_text(&seed, title, sizeof title);
}

static uint64_t digest(uint64_t hash, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3;
    }
    return hash;
}

static void log_bits(const Everything *message, void *) {
    const uint64_t hash = digest(1, message, offsetof(Everything, text));
    LMSG_INFO("bits", "%llx",
              (unsigned long long)digest(hash, message->text, strlen(message->text)));
}

static void print_bits(lmsg_call *call, void *) {
    const uint64_t hash = digest(digest(1, &speed, sizeof speed), title, strlen(title));
    lmsg_print(call, "%llx", (unsigned long long)hash);
}

static void print_locale(lmsg_call *call, void *) {
    const double value = lmsg_arg_double(call, "value");
    lmsg_print(call, "%s %.2f", localeconv()->decimal_point, value);
    lmsg_return_json(call, "{\"value\": %g}", value);
    LMSG_PLOT("half", value / 2);
}

static void log_key(const Key *key, void *) {
    LMSG_INFO("heard", "%u", (unsigned)key->code);
}

static void *type_keys(void *) {
    for (uint32_t code = 1000; code < 1500; code++) {
        LMSG_PUBLISH(Key, (Key){code});
        usleep(50);
    }
    return nullptr;
}

static void *finish_elsewhere(void *call) {
    LMSG_INFO("worker", "working");
    lmsg_print(call, "from a worker");
    lmsg_finish(call);
    return nullptr;
}

static void start_thread(void *(*run)(void *), void *user) {
    pthread_t thread;
    pthread_create(&thread, nullptr, run, user);
    pthread_detach(thread);
}

static void fork_and_return(lmsg_call *call) {
    const pid_t child = fork();
    if (child == 0) {
        const bool refused = LMSG_PUBLISH(Key, (Key){}) == LMSG_ERROR_STATE &&
                             lmsg_run("echo", nullptr, nullptr) == LMSG_ERROR_STATE &&
                             LMSG_BIND("child", speed, "", "") == LMSG_ERROR_STATE &&
                             lmsg_remove_command("do") == LMSG_ERROR_STATE;
        frames = refused ? 42 : 1;
        return;
    }
    int status = 0;
    waitpid(child, &status, 0);
    lmsg_print(call, "child %d", WEXITSTATUS(status));
}

enum {
    DO_LOAD,
    DO_WORK,
    DO_TYPE,
    DO_FORK,
    DO_HANG,
    DO_STOP,
    DO_EXIT,
    DO_QUIT
};

static void act(lmsg_call *call, void *) {
    switch (lmsg_arg_int(call, "what")) {
    case DO_LOAD:
        lmsg_defer(loading = call);
        frames_to_load = 30;
        break;
    case DO_WORK:
        lmsg_defer(call);
        start_thread(finish_elsewhere, call);
        break;
    case DO_TYPE:
        start_thread(type_keys, nullptr);
        break;
    case DO_FORK:
        fork_and_return(call);
        break;
    case DO_HANG:
        LMSG_WARN("game", "hanging");
        lmsg_print(call, "%d", getchar());
        break;
    case DO_STOP:
        lmsg_print(call, "stopping");
        lmsg_stop();
        quitting = true;
        break;
    case DO_EXIT:
        LMSG_INFO("game", "last words");
        lmsg_print(call, "leaving");
        exit(7);
    default:
        quitting = true;
    }
}

/* Loads a module, calls its `enter`, and the next time calls its `leave` and unloads it. */
static void swap_module(lmsg_call *call, void *user) {
    void **module = user;
    const bool loaded = *module != nullptr;
    if (!loaded && !(*module = dlopen(lmsg_arg_text(call, "path"), RTLD_NOW))) {
        lmsg_fail(call, "%s", dlerror());
        return;
    }
    void (*function)(void);
    *(void **)&function = dlsym(*module, loaded ? "leave" : "enter");
    function();
    if (loaded) {
        dlclose(*module);
        *module = nullptr;
    }
}

static void ignore(lmsg_call *, void *) {
}

static void offer_items(lmsg_completion *completion, const char *argument, void *) {
    if (strcmp(argument, "item") == 0) {
        lmsg_offer(completion, "long sword", lmsg_completion_text(completion, "who"));
        lmsg_offer(completion, "lamp", nullptr);
        lmsg_offer(completion, "rope", nullptr);
    }
}

__attribute__((constructor)) static void register_early(void) {
    static void *module;
    LMSG_BIND("speed", speed, "", "how fast");
    LMSG_BIND("title", title, "", "");
    LMSG_BIND("frames", frames, "read-only", "");
    LMSG_BIND("paused", paused, "", "");
    LMSG_LISTEN(Everything, log_bits, nullptr);
    LMSG_LISTEN(Key, log_key, nullptr);
    lmsg_add_command("random", "seed:uint64", "", publish_random, nullptr, nullptr);
    lmsg_add_command("bits", "", "", print_bits, nullptr, nullptr);
    lmsg_add_command("locale", "value:double", "", print_locale, nullptr, nullptr);
    lmsg_add_command("do", "what:load|work|type|fork|hang|stop|exit|quit", "", act, nullptr,
                     nullptr);
    lmsg_add_command("module", "[path]", "", swap_module, nullptr, &module);
    lmsg_add_command("give", "who item [count:int:1..9]=1", "Hand over", ignore, offer_items,
                     nullptr);
}

static void go_on_loading(void) {
    if (loading && --frames_to_load % 10 == 0) {
        lmsg_progress(loading, "%d to go", frames_to_load);
    }
    if (loading && frames_to_load == 0) {
        lmsg_print(loading, "loaded");
        lmsg_finish(loading);
        loading = nullptr;
    }
}

/* Its arguments are command lines to run first; the word "ticking" makes it supply its own tick. */
int main(int argc, char **argv) {
    const pid_t parent = getpid();
    setlocale(LC_ALL, "");
    for (int i = 1; i < argc; i++) {
        ticking |= strcmp(argv[i], "ticking") == 0;
        if (strcmp(argv[i], "ticking") != 0) {
            lmsg_run(argv[i], nullptr, nullptr);
        }
    }
    uint64_t tick = 0;
    if (ticking) {
        lmsg_tick(tick);
    }
    lmsg_start(&(lmsg_config){.name = "controlled"});
    while (!quitting) {
        lmsg_frame();
        if (getpid() != parent) {
            _exit((int)frames);
        }
        frames++;
        go_on_loading();
        for (int i = 0; ticking && !paused && i < 3; i++) {
            lmsg_tick(++tick);
        }
        usleep(500);
    }
    lmsg_stop();
    return 0;
}
