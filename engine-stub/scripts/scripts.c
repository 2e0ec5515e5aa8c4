/* The scripts module loads the content, and loads it again when a file is saved. */
#include "core/modules.h"
#include "core/platform.h"
#include "scripts/loader.h"
#include "scripts/prompt.h"

constexpr double WATCH_SECONDS = 0.1;

struct scripts {
    struct scene *scene;
    struct resources *resources;
    uint64_t seed;
    struct prompt prompt;
    struct content
        first; /* waits for the first poll, so that libmsg runs when the level is built */
    bool begun;
    double next_look;
};

static bool reload(struct scripts *scripts, struct problem *problem) {
    struct content content;
    if (!content_load(&content, scripts->resources, scripts->seed, problem)) {
        LMSG_ERROR("scripts", "%s (the old content stays)", problem->text);
        return false;
    }
    scene_adopt(scripts->scene, &content);
    LMSG_INFO("scripts", "reloaded the prefabs and the level");
    return true;
}

static void reload_command(lmsg_call *call, void *user) {
    struct scripts *scripts = user;
    struct problem problem;
    resources_refresh(scripts->resources, false);
    if (!reload(scripts, &problem)) {
        lmsg_fail(call, "%s", problem.text);
    }
}

static bool start(void *state, struct engine *engine, struct problem *problem) {
    struct scripts *scripts = state;
    scripts->scene = engine_locate(engine, "scene");
    scripts->resources = engine_locate(engine, "resources");
    scripts->seed = engine->options.seed;
    lmsg_add_command("reload", "", "Run the content scripts again", reload_command, nullptr,
                     scripts);
    return prompt_open(&scripts->prompt, scripts->scene, scripts->seed, problem) &&
           content_load(&scripts->first, scripts->resources, scripts->seed, problem);
}

static void poll(void *state) {
    struct scripts *scripts = state;
    struct problem problem;
    if (!scripts->begun) {
        scripts->begun = true;
        scene_adopt(scripts->scene, &scripts->first);
    } else if (platform_seconds() > scripts->next_look) {
        scripts->next_look = platform_seconds() + WATCH_SECONDS;
        if (resources_refresh(scripts->resources, true)) {
            reload(scripts, &problem);
        }
    }
}

static void stop(void *state) {
    struct scripts *scripts = state;
    content_free(&scripts->first);
    prompt_close(&scripts->prompt);
}

const struct module scripts_module = {.name = "scripts",
                                      .state_size = sizeof(struct scripts),
                                      .start = start,
                                      .poll = poll,
                                      .stop = stop};
