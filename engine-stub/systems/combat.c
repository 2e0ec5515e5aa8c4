/* The combat module turns hard collisions into Damage, and Damage into deaths. */
#include "core/messages.h"
#include "core/modules.h"
#include "scene/scene.h"

#include <math.h>

constexpr float HARMLESS_SPEED = 10.0F;
constexpr float DAMAGE_PER_SPEED = 5.0F;

struct combat {
    struct scene *scene;
};

/* The health of an entity, or null. */
static struct health *health_of(struct scene *scene, entity_id id, const struct entity **entity,
                                struct problem *problem) {
    enum component component;
    *entity = scene_find(scene, id, problem);
    return *entity ? scene_get_named(scene, *entity, "health", &component, problem) : nullptr;
}

static void on_collision(const Collision *collision, void *scene) {
    const struct entity *entity;
    struct problem unused;
    const float amount = ceilf((collision->speed - HARMLESS_SPEED) * DAMAGE_PER_SPEED);
    if (amount > 0 && health_of(scene, collision->body, &entity, &unused)) {
        LMSG_PUBLISH(Damage, (Damage){.target = collision->body,
                                      .amount = amount,
                                      .cause = collision->landing ? "long fall" : "bump"});
    }
}

static void on_damage(const Damage *damage, void *scene) {
    const struct entity *target;
    struct problem problem;
    struct health *health = health_of(scene, damage->target, &target, &problem);
    if (!health) {
        LMSG_WARN("combat", "Damage is ignored: %s", problem.text);
    } else if (health->points > 0) {
        health->points = fmaxf(health->points - damage->amount, 0);
        LMSG_INFO("combat", "%s %u loses %g to %s and has %g left", target->prefab, target->id,
                  (double)damage->amount, damage->cause[0] ? damage->cause : "nothing much",
                  (double)health->points);
    }
}

static bool start(void *state, struct engine *engine, struct problem *) {
    struct combat *combat = state;
    combat->scene = engine_locate(engine, "scene");
    LMSG_LISTEN(Collision, on_collision, combat->scene);
    LMSG_LISTEN(Damage, on_damage, combat->scene);
    return true;
}

static void step(void *state) {
    const struct combat *combat = state;
    for (struct view view = scene_view(combat->scene, HAS(HEALTH)); view_next(&view);) {
        const struct health *health = view_get(&view, HEALTH);
        if (health->points <= 0) {
            scene_destroy(combat->scene, view.entity);
        }
    }
}

const struct module combat_module = {
    .name = "combat", .state_size = sizeof(struct combat), .start = start, .step = step};
