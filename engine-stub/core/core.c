/* The core module decides when the simulation steps, and when the game ends. */
#include "core/modules.h"
#include "core/platform.h"

#include <inttypes.h>
#include <lmsg.h>
#include <math.h>
#include <signal.h>
#include <stdatomic.h>

constexpr double CATCH_UP_SECONDS = 0.25;
constexpr double PAUSED_NAP_SECONDS = 0.002;

struct core {
    struct engine *engine;
    float time_scale;
    bool paused;
    double next_step;    /* on platform_seconds */
    lmsg_call *stepping; /* the `step` command that awaits its reply */
    uint64_t step_until;
    double next_progress;
};

static atomic_bool interrupted;

static void interrupt(int number) {
    interrupted = true;
    signal(number, SIG_DFL); /* a second one ends even a game that hangs */
}

static void end_stepping(struct core *core) {
    if (!core->stepping) {
        return;
    }
    if (core->engine->tick < core->step_until) {
        lmsg_fail(core->stepping, "cut short at frame %" PRIu64, core->engine->tick);
    }
    lmsg_finish(core->stepping);
    core->stepping = nullptr;
}

static void pause_command(lmsg_call *, void *user) {
    struct core *core = user;
    end_stepping(core);
    core->paused = true;
    LMSG_INFO("core", "paused");
}

static void resume_command(lmsg_call *, void *user) {
    struct core *core = user;
    end_stepping(core);
    core->paused = false;
    core->next_step = platform_seconds();
    LMSG_INFO("core", "running");
}

static void step_command(lmsg_call *call, void *user) {
    struct core *core = user;
    if (core->stepping) {
        lmsg_fail(call, "another step is under way; \"pause\" cuts it short");
        return;
    }
    lmsg_defer(call);
    core->stepping = call;
    core->step_until = lmsg_current_frame() + lmsg_arg_uint(call, "frames");
    core->next_progress = platform_seconds() + 1;
    core->paused = true;
}

static void quit_command(lmsg_call *, void *user) {
    struct engine *engine = user;
    engine->quitting = true;
}

static bool step_is_asked_for(struct core *core) {
    if (!core->stepping || core->engine->tick >= core->step_until) {
        end_stepping(core);
        platform_sleep(PAUSED_NAP_SECONDS);
        return false;
    }
    if (platform_seconds() > core->next_progress) {
        lmsg_progress(core->stepping, "%" PRIu64 " frames to go",
                      core->step_until - core->engine->tick);
        core->next_progress = platform_seconds() + 1;
    }
    return true;
}

/* Sleeps for a frame at most, so that commands stay prompt in slow motion. After a slow frame the
 * steps that are owed follow with no sleep between them, up to a bound. */
static bool step_falls_due(struct core *core) {
    const double early = core->next_step - platform_seconds();
    if (early < -CATCH_UP_SECONDS) {
        LMSG_WARN("core", "%.2f s behind, too far to catch up", -early);
        core->next_step = platform_seconds();
    } else if (early > 0) {
        platform_sleep(fmin(early, (double)STEP_SECONDS));
    }
    if (early > (double)STEP_SECONDS) {
        return false;
    }
    core->next_step += (double)(STEP_SECONDS / core->time_scale);
    return true;
}

static void poll(void *state) {
    struct core *core = state;
    struct engine *engine = core->engine;
    engine->quitting = interrupted;
    engine->step_due =
        core->paused ? step_is_asked_for(core) : engine->options.fast || step_falls_due(core);
}

static bool start(void *state, struct engine *engine, struct problem *) {
    struct core *core = state;
    *core = (struct core){.engine = engine,
                          .time_scale = 1,
                          .paused = engine->options.paused,
                          .next_step = platform_seconds()};
    LMSG_BIND("time.scale", core->time_scale, "0.01..100", "simulated seconds per real second");
    LMSG_BIND("time.paused", core->paused, "read-only", "changed by pause, resume and step");
    lmsg_add_command("pause", "", "Stop the simulation", pause_command, nullptr, core);
    lmsg_add_command("resume", "", "Let the simulation run", resume_command, nullptr, core);
    lmsg_add_command("step", "[frames:uint32]=1", "Run so many frames at full speed, then pause",
                     step_command, nullptr, core);
    lmsg_add_command("quit", "", "End the game", quit_command, nullptr, engine);
    signal(SIGINT, interrupt);
    signal(SIGTERM, interrupt);
    LMSG_INFO("core", "starting%s with seed %" PRIu64 "; try \"look\" or \"help\"",
              core->paused ? " paused," : "", engine->options.seed);
    return true;
}

static void stop(void *state) {
    struct core *core = state;
    end_stepping(core);
    LMSG_INFO("core", "stopped after %" PRIu64 " frames", core->engine->tick);
}

const struct module core_module = {
    .name = "core", .state_size = sizeof(struct core), .start = start, .poll = poll, .stop = stop};
