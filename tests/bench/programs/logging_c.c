/* The logging trials for libmsg, from C, and the trials of what its peers do not have. */
#include "logging_libmsg.h"

typedef struct Damage {
    uint32_t target;
    float amount;
    char cause[16];
} Damage;
LMSG_TYPE(Damage, LMSG_LEVEL_INFO, "bench", "An entity gets hurt", LMSG_FIELD(target, "who"),
          LMSG_FIELD(amount, "how much"), LMSG_FIELD(cause, "why"));

static void publish_calls(int count) {
    for (int i = 0; i < count; i++) {
        LMSG_PUBLISH(Damage, (Damage){(uint32_t)i, (float)i * 0.37F, "long fall"});
    }
}

static void write_calls(int count) {
    static const char TEXT[] = "sixty bytes of text, formatted by the engine's own function.";
    for (int i = 0; i < count; i++) {
        lmsg_write(LMSG_LEVEL_INFO, "engine.core", TEXT, sizeof TEXT - 1);
    }
}

static __attribute__((format(printf, 1, 2))) void engine_log(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    lmsg_vwrite(LMSG_LEVEL_INFO, "engine.core", format, arguments);
    va_end(arguments);
}

static void vwrite_calls(int count) {
    for (int i = 0; i < count; i++) {
        engine_log("agent %d saw %d at %f", i, i & 1023, i * 0.37);
    }
}

static void snprintf_calls(int count) {
    static __thread char text[100];
    for (int i = 0; i < count; i++) {
        snprintf(text, sizeof text, "agent %d saw %d at %f", i, i & 1023, i * 0.37);
    }
}

/* Text past ASCII, and text that needs escapes. */
static void abroad_calls(int count) {
    static const char *const NAMES[] = {"Владимир Петрович", "勇者アレックス", "Jürgen Groß",
                                        "김민준"};
    static __thread uint64_t state;
    for (int i = 0; i < count; i++) {
        const uint64_t bits = mix_next(&state);
        const char *name = NAMES[bits >> 40 & 3];
        const int number = (int)(bits >> 48);
        switch (bits >> 62) {
        case 0:
            LMSG_INFO("bench", "игрок %s вошёл в комнату %d", name, number);
            break;
        case 1:
            LMSG_INFO("bench", "%sは%dのダメージを受けた", name, number);
            break;
        case 2:
            LMSG_INFO("bench", "saved C:\\Users\\%s\\Saved Games\\slot%d.sav", name, number);
            break;
        default:
            LMSG_INFO("bench", "\"%s\" joined with %d points\n", name, number);
        }
    }
}

static void frame_calls(int count) {
    for (int i = 0; i < count; i++) {
        lmsg_frame();
    }
}

/* Logs the time of each call, at uneven intervals. */
static void log_times(void) {
    uint64_t state = 0;
    while (getchar() != EOF) {
    }
    for (int i = 0; i < 500; i++) {
        LMSG_INFO("bench", "%f", now_ns() / 1e9);
        sleep_ns((long)(mix_next(&state) % 3000000));
    }
}

static const struct {
    const char *name;
    calls_function *calls;
} FLOODS[] = {
    {"publish", publish_calls},
    {"write", write_calls},
    {"vwrite", vwrite_calls},
    {"abroad", abroad_calls},
};

static void own_trial(int count, char **words) {
    const char *name = count > 1 ? words[1] : "";
    if (strcmp(name, "interfaces") == 0) {
        time_calls("log", simple_calls, BURST);
        time_calls("publish", publish_calls, BURST);
        time_calls("write", write_calls, BURST);
        time_calls("vwrite", vwrite_calls, BURST);
        time_calls("snprintf", snprintf_calls, BURST);
        time_loop("frame", frame_calls, 2000000);
    } else if (strcmp(name, "latency") == 0) {
        log_times();
    }
    for (size_t i = 0; count == 4 && i < sizeof FLOODS / sizeof *FLOODS; i++) {
        if (strcmp(name, FLOODS[i].name) == 0) {
            flood(FLOODS[i].calls, words);
        }
    }
}

int main(int count, char **words) {
    return run_trial(count, words, own_trial);
}
