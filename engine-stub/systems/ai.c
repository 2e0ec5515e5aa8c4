/* The AI module: a behaviour tree for walkers, turrets that shoot them, nests that replace them. */
#include "core/messages.h"
#include "core/modules.h"
#include "scene/scene.h"
#include "systems/behaviour.h"

#include <math.h>

constexpr float SEARCH_SECONDS = 0.25F;

struct ai {
    struct scene *scene;
    uint64_t random;
    bool enabled;
};

static const struct entity *nearest_brain(struct scene *scene, const struct position *from,
                                          float range) {
    const struct entity *nearest = nullptr;
    for (struct view view = scene_view(scene, HAS(POSITION) | HAS(BRAIN)); view_next(&view);) {
        const struct position *at = view_get(&view, POSITION);
        const float distance = hypotf(at->x - from->x, at->y - from->y);
        if (distance < range) {
            range = distance;
            nearest = view.entity;
        }
    }
    return nearest;
}

static void run_turret(const struct view *view) {
    struct turret *turret = view_get(view, TURRET);
    turret->seconds -= STEP_SECONDS;
    if (turret->seconds > 0) {
        return;
    }
    const struct entity *target =
        nearest_brain(view->scene, view_get(view, POSITION), turret->range);
    turret->seconds = target ? turret->reload : SEARCH_SECONDS;
    if (!target) {
        return;
    }
    if (target->id != turret->target) {
        turret->target = target->id;
        LMSG_INFO("ai.turret", "turret %u takes aim at %s %u", view->entity->id, target->prefab,
                  target->id);
    }
    LMSG_PUBLISH(Damage, (Damage){target->id, turret->damage, "turret"});
}

static void run_nest(const struct view *view, uint32_t walkers) {
    struct nest *nest = view_get(view, NEST);
    const struct position *at = view_get(view, POSITION);
    nest->seconds = (float)walkers < nest->population ? nest->seconds + STEP_SECONDS : 0;
    if (nest->seconds <= nest->period) {
        return;
    }
    nest->seconds = 0;
    struct problem problem;
    const struct entity *walker = scene_spawn(view->scene, "walker", *at, &problem);
    if (walker) {
        LMSG_INFO("ai.nest", "nest %u hatches walker %u", view->entity->id, walker->id);
    } else {
        LMSG_WARN("ai.nest", "nest %u cannot hatch: %s", view->entity->id, problem.text);
    }
}

static void step(void *state) {
    struct ai *ai = state;
    uint32_t walkers = 0;
    if (!ai->enabled) {
        return;
    }
    for (struct view view = scene_view(ai->scene, WALKER_COMPONENTS); view_next(&view);) {
        behave(&view, &ai->random);
        walkers++;
    }
    for (struct view view = scene_view(ai->scene, HAS(POSITION) | HAS(TURRET)); view_next(&view);) {
        run_turret(&view);
    }
    for (struct view view = scene_view(ai->scene, HAS(POSITION) | HAS(NEST)); view_next(&view);) {
        run_nest(&view, walkers);
    }
}

static void on_toggled([[maybe_unused]] const char *variable, void *user) {
    const struct ai *ai = user;
    for (struct view view = scene_view(ai->scene, WALKER_COMPONENTS); view_next(&view);) {
        behaviour_reset(&view);
    }
    LMSG_INFO("ai", "walkers, turrets and nests %s", ai->enabled ? "wake up" : "fall asleep");
}

static bool start(void *state, struct engine *engine, struct problem *) {
    struct ai *ai = state;
    *ai = (struct ai){
        .scene = engine_locate(engine, "scene"), .random = engine->options.seed, .enabled = true};
    LMSG_BIND_WATCHED("ai.enabled", ai->enabled, "", "whether walkers, turrets and nests act",
                      on_toggled, ai);
    return true;
}

const struct module ai_module = {
    .name = "ai", .state_size = sizeof(struct ai), .start = start, .step = step};
