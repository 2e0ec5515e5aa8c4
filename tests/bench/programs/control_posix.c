/* Times the bus, and frames under a flood of commands. Prints name=number words. */
#include <lmsg.h>

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    BURST = 500,
    SAMPLES = 1001,
    FRAME_LIMIT = 100000
};

typedef struct Damage {
    uint32_t target;
    float amount;
    char cause[24];
} Damage;
LMSG_TYPE(Damage, LMSG_LEVEL_DEBUG, "combat", "", LMSG_FIELD(target, ""), LMSG_FIELD(amount, ""),
          LMSG_FIELD(cause, ""));

static double now_ns(void) {
    struct timespec time;
    timespec_get(&time, TIME_UTC);
    return (double)(time.tv_sec % 86400) * 1e9 + (double)time.tv_nsec;
}

static int compare(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double percentile(double *samples, size_t count, size_t percent) {
    qsort(samples, count, sizeof *samples, compare);
    return samples[(count - 1) * percent / 100];
}

static void log_burst(void) {
    for (int i = 0; i < BURST; i++) {
        LMSG_DEBUG("combat", "%d hit by %d for %f", i, i + 1, i * 0.37);
    }
}

static void publish_burst(void) {
    for (uint32_t i = 0; i < BURST; i++) {
        LMSG_PUBLISH(Damage, (Damage){i, (float)i * 0.37F, "long fall"});
    }
}

/* As LMSG_PUBLISH would from 50 lines of source. */
static void scattered_burst(void) {
    for (uint32_t i = 0; i < BURST; i++) {
        Damage_lmsg_publish_(__FILE__, 100 + i % 50 * 37,
                             &(Damage){i, (float)i * 0.37F, "long fall"});
    }
}

static void plot_burst(void) {
    for (int i = 0; i < BURST; i++) {
        LMSG_PLOT("frame.ms", i * 0.37);
    }
}

static void frame_burst(void) {
    for (int i = 0; i < BURST; i++) {
        lmsg_frame();
    }
}

/* Prints the cost of one call, and returns that of its share of the frame that follows. */
static double time_bursts(const char *name, void (*burst)(void)) {
    static double calls[SAMPLES];
    static double frames[SAMPLES];
    for (size_t i = 0; i < SAMPLES; i++) {
        lmsg_flush();
        const double start = now_ns();
        burst();
        const double middle = now_ns();
        lmsg_frame();
        calls[i] = (middle - start) / BURST;
        frames[i] = (now_ns() - middle) / BURST;
    }
    printf("%s=%f ", name, percentile(calls, SAMPLES, 50));
    return percentile(frames, SAMPLES, 50);
}

static void count_damage(const Damage *damage, void *user) {
    *(uint64_t *)user += damage->target;
}

static void time_the_bus(void) {
    uint64_t sum = 0;
    time_bursts("log", log_burst);
    time_bursts("plot", plot_burst);
    time_bursts("unheard", publish_burst);
    time_bursts("scattered", scattered_burst);
    LMSG_LISTEN(Damage, count_damage, &sum);
    printf("delivery=%f ", time_bursts("heard", publish_burst));
    time_bursts("idle", frame_burst);
    LMSG_UNLISTEN(Damage, count_damage, &sum);
}

static void count_command(lmsg_call *, void *user) {
    --*(long *)user;
}

/* Runs at about 200 frames a second until `left` commands named "count" have come. */
static void time_frames(long left) {
    static double frames[FRAME_LIMIT];
    size_t count = 0;
    lmsg_add_command("count", "", "", count_command, nullptr, &left);
    puts("ready");
    fflush(stdout);
    while (left > 0 && count < FRAME_LIMIT) {
        const long before = left;
        const double start = now_ns();
        lmsg_frame();
        frames[count] = (now_ns() - start) / 1e6;
        count += left < before;
        nanosleep(&(struct timespec){.tv_nsec = 3000000}, nullptr);
    }
    printf("p50=%f ", percentile(frames, count, 50));
    printf("p99=%f ", percentile(frames, count, 99));
    lmsg_remove_command("count");
}

int main(int argc, char **argv) {
    lmsg_start(&(lmsg_config){.name = "control"});
    if (argc > 1) {
        time_frames(strtol(argv[1], nullptr, 10));
    } else {
        time_the_bus();
    }
    lmsg_stop();
    return 0;
}
