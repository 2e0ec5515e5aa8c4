/* The engine: a list of modules that find each other by name, and the loop that drives them. */
#ifndef ENGINE_ENGINE_H
#define ENGINE_ENGINE_H

#include "core/options.h"
#include "core/problem.h"

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

constexpr int32_t STEPS_PER_SECOND = 60;
constexpr float STEP_SECONDS = 1.0F / STEPS_PER_SECOND;

struct engine;

/* Each function gets the module's own state, which starts zeroed. Any of them may be null. */
struct module {
    const char *name;
    size_t state_size;
    bool (*start)(void *state, struct engine *engine, struct problem *problem);
    void (*poll)(void *state); /* on every turn of the loop, paused or not */
    void (*step)(void *state); /* advances the simulation by STEP_SECONDS */
    void (*stop)(void *state); /* also after a start that failed */
};

enum {
    MODULE_LIMIT = 16
};

struct engine {
    struct options options;
    uint64_t tick; /* steps taken, which is the stream's frame */
    bool step_due; /* the core module decides, on each turn of the loop */
    bool quitting;
    size_t module_count;
    const struct module *modules[MODULE_LIMIT];
    void *states[MODULE_LIMIT];
};

/* Gives the engine its usual modules. */
void engine_init(struct engine *engine, const struct options *options);

/* Before engine_start: replaces the module of the same name, or else adds this one last. */
bool engine_provide(struct engine *engine, const struct module *module);

/* The state of a module that has started, or null. */
void *engine_locate(const struct engine *engine, const char *name);

bool engine_start(struct engine *engine, struct problem *problem);

/* Runs until `quit` or the last frame. */
void engine_run(struct engine *engine);

/* Stops the modules in reverse. Their commands, variables and listeners may stay with libmsg, which
 * uses them only inside lmsg_frame and lmsg_tick. */
void engine_stop(struct engine *engine);

#endif
