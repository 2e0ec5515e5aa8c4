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

static void own_trial(int count, char **words) {
    const char *name = count > 1 ? words[1] : "";
    if (strcmp(name, "interfaces") == 0) {
        time_calls("log", simple_calls, BURST);
        time_calls("publish", publish_calls, BURST);
        time_calls("write", write_calls, BURST);
        time_loop("frame", frame_calls, 2000000);
    } else if (strcmp(name, "latency") == 0) {
        log_times();
    } else if (count == 4) {
        flood(strcmp(name, "publish") == 0 ? publish_calls : write_calls, atoi(words[2]),
              atoi(words[3]));
    }
}

int main(int count, char **words) {
    return run_trial(count, words, own_trial);
}
