/* A worker hands data to the game's thread through the bus, and logs numbers for several laps of
 * its ring. ThreadSanitizer must see no race, though libmsg was built without it. */
#include <lmsg.h>

#include <pthread.h>
#include <stdio.h>

enum {
    COUNT = 20000
};

typedef struct Loaded {
    uint32_t id;
} Loaded;
LMSG_TYPE(Loaded, LMSG_LEVEL_DEBUG, "assets", "", LMSG_FIELD(id, ""));

static uint32_t assets[COUNT];

static void *load(void *user) {
    for (uint32_t id = 0; id < COUNT; id++) {
        assets[id] = 1;
        LMSG_INFO("assets", "%u", id);
        LMSG_PUBLISH(Loaded, (Loaded){id});
    }
    return user;
}

static void use(const Loaded *loaded, void *user) {
    *(uint32_t *)user += assets[loaded->id];
}

int main(void) {
    uint32_t used = 0;
    pthread_t worker;
    lmsg_start(NULL);
    LMSG_LISTEN(Loaded, use, &used);
    pthread_create(&worker, NULL, load, NULL);
    while (used < COUNT) {
        lmsg_frame();
    }
    pthread_join(worker, NULL);
    printf("%u\n", used);
    return 0;
}
