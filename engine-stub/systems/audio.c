/* The audio module plays nothing, but does it on a thread of its own, which logs like any other. */
#include "core/messages.h"
#include "core/modules.h"
#include "core/platform.h"

#include <stdatomic.h>

constexpr double BUFFER_SECONDS = 0.02;

struct audio {
    struct thread *mixer;
    atomic_uint thuds, screams; /* waiting to be played */
    atomic_bool stopping;
};

static void mix(void *user) {
    struct audio *audio = user;
    lmsg_thread_name("audio");
    LMSG_INFO("audio", "mixing in buffers of %g ms", BUFFER_SECONDS * 1000);
    while (!audio->stopping) {
        const unsigned thuds = atomic_exchange(&audio->thuds, 0);
        const unsigned screams = atomic_exchange(&audio->screams, 0);
        if (thuds + screams > 0) {
            LMSG_DEBUG("audio", "playing thud x%u, scream x%u", thuds, screams);
        }
        platform_sleep(BUFFER_SECONDS);
    }
}

static void on_collision(const Collision *, void *user) {
    struct audio *audio = user;
    audio->thuds++;
}

static void on_destroyed(const EntityDestroyed *, void *user) {
    struct audio *audio = user;
    audio->screams++;
}

static bool start(void *state, struct engine *, struct problem *problem) {
    struct audio *audio = state;
    LMSG_LISTEN(Collision, on_collision, audio);
    LMSG_LISTEN(EntityDestroyed, on_destroyed, audio);
    audio->mixer = platform_thread_start(mix, audio);
    return audio->mixer || refuse(problem, "cannot start the audio thread");
}

static void stop(void *state) {
    struct audio *audio = state;
    audio->stopping = true;
    if (audio->mixer) {
        platform_thread_join(audio->mixer);
    }
}

const struct module audio_module = {
    .name = "audio", .state_size = sizeof(struct audio), .start = start, .stop = stop};
