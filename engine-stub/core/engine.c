/* The module list and the main loop. */
#include "core/modules.h"
#include "core/platform.h"

#include <lmsg.h>
#include <stdlib.h>

void engine_init(struct engine *engine, const struct options *options) {
    static const struct module *const usual[] = {
        &core_module,  &trouble_module, &scene_module,  &resources_module, &scripts_module,
        &input_module, &ai_module,      &combat_module, &physics_module,   &audio_module};
    *engine = (struct engine){.options = *options};
    for (size_t i = 0; i < COUNT_OF(usual); i++) {
        engine_provide(engine, usual[i]);
    }
}

/* The module's place in the list, or the first free one. */
static size_t place_of(const struct engine *engine, const char *name) {
    size_t place = 0;
    while (place < engine->module_count && strcmp(engine->modules[place]->name, name) != 0) {
        place++;
    }
    return place;
}

bool engine_provide(struct engine *engine, const struct module *module) {
    const size_t place = place_of(engine, module->name);
    if (place == MODULE_LIMIT) {
        return false;
    }
    engine->modules[place] = module;
    engine->module_count += place == engine->module_count;
    return true;
}

void *engine_locate(const struct engine *engine, const char *name) {
    const size_t place = place_of(engine, name);
    return place < engine->module_count ? engine->states[place] : nullptr;
}

bool engine_start(struct engine *engine, struct problem *problem) {
    for (size_t i = 0; i < engine->module_count; i++) {
        const struct module *module = engine->modules[i];
        engine->states[i] = calloc(1, module->state_size + 1);
        if (!engine->states[i]) {
            return refuse(problem, "out of memory");
        }
        if (module->start && !module->start(engine->states[i], engine, problem)) {
            return false;
        }
        LMSG_DEBUG("core", "started the %s module", module->name);
    }
    return true;
}

static void step(struct engine *engine) {
    const double start = platform_seconds();
    lmsg_tick(++engine->tick);
    for (size_t i = 0; i < engine->module_count; i++) {
        if (engine->modules[i]->step) {
            engine->modules[i]->step(engine->states[i]);
        }
    }
    lmsg_frame();
    LMSG_PLOT("frame.ms", (platform_seconds() - start) * 1000);
}

void engine_run(struct engine *engine) {
    lmsg_tick(engine->tick);
    while (!engine->quitting && engine->tick < engine->options.frames) {
        for (size_t i = 0; i < engine->module_count; i++) {
            if (engine->modules[i]->poll) {
                engine->modules[i]->poll(engine->states[i]);
            }
        }
        if (engine->step_due) {
            step(engine);
        } else {
            lmsg_frame(); /* a paused game still answers */
        }
    }
}

void engine_stop(struct engine *engine) {
    for (size_t i = engine->module_count; i-- > 0;) {
        if (engine->states[i] && engine->modules[i]->stop) {
            engine->modules[i]->stop(engine->states[i]);
        }
        free(engine->states[i]);
        engine->states[i] = nullptr;
    }
}
