/* Creates, finds and destroys entities. */
#include "scene/scene.h"

#include "core/messages.h"
#include "core/modules.h"
#include "scene/commands.h"

#include <inttypes.h>

struct entity *scene_find(struct scene *scene, int64_t id, struct problem *problem) {
    struct entity *entity = &scene->entities[(uint64_t)id % SLOT_LIMIT];
    if (entity->alive && entity->id == id) {
        return entity;
    }
    refuse(problem, "no entity %" PRId64 "; \"entities\" lists the living", id);
    return nullptr;
}

void *scene_get_named(const struct scene *scene, const struct entity *entity, const char *name,
                      enum component *component, struct problem *problem) {
    if (!component_find(name, component, problem)) {
        return nullptr;
    }
    void *data = scene_get(scene, entity, *component);
    if (!data) {
        refuse(problem, "%s %u has no %s component", entity->prefab, entity->id, name);
    }
    return data;
}

void scene_compose(struct scene *scene, struct entity *entity, uint32_t components) {
    const uint32_t slot = entity->id % SLOT_LIMIT;
    for (enum component component = 0; component < COMPONENT_COUNT; component++) {
        struct store *store = &scene->stores[component];
        if (HAS(component) & components & ~entity->components) {
            store_add(store, slot);
            component_reset(component, store_get(store, slot));
        } else if (HAS(component) & entity->components & ~components) {
            store_remove(store, slot);
        }
    }
    entity->components = components;
}

static struct entity *take_slot(struct scene *scene, struct problem *problem) {
    if (scene->first_free) {
        struct entity *entity = &scene->entities[scene->first_free];
        scene->first_free = entity->next_free;
        entity->id = (entity->id + SLOT_LIMIT) % (GENERATION_LIMIT * SLOT_LIMIT);
        return entity;
    }
    if (scene->last_slot == SLOT_LIMIT - 1) {
        refuse(problem, "the world is full, at %u entities", scene->count);
        return nullptr;
    }
    struct entity *entity = &scene->entities[++scene->last_slot];
    entity->id = scene->last_slot;
    return entity;
}

struct entity *scene_spawn(struct scene *scene, const char *prefab, struct position at,
                           struct problem *problem) {
    struct position position;
    const struct prefab *model = content_find(&scene->content, prefab, problem);
    const bool valid = model && component_set(POSITION, &position, "x", (double)at.x, problem) &&
                       component_set(POSITION, &position, "y", (double)at.y, problem);
    struct entity *entity = valid ? take_slot(scene, problem) : nullptr;
    if (!entity) {
        return nullptr;
    }
    entity->alive = true;
    entity->glyph = model->glyph;
    memcpy(entity->prefab, model->name, sizeof entity->prefab);
    scene_compose(scene, entity, model->components);
    for (enum component component = 0; component < COMPONENT_COUNT; component++) {
        void *data = scene_get(scene, entity, component);
        if (data) {
            memcpy(data, component == POSITION ? (const void *)&position : model->data[component],
                   component_types[component].size);
        }
    }
    scene->count++;
    LMSG_PUBLISH(EntitySpawned, (EntitySpawned){entity->id});
    return entity;
}

void scene_destroy(struct scene *scene, struct entity *entity) {
    scene_compose(scene, entity, 0);
    entity->alive = false;
    entity->next_free = scene->first_free;
    scene->first_free = entity->id % SLOT_LIMIT;
    scene->count--;
    LMSG_PUBLISH(EntityDestroyed, (EntityDestroyed){entity->id});
}

static bool start(void *state, struct engine *, struct problem *problem) {
    struct scene *scene = state;
    for (enum component component = 0; component < COMPONENT_COUNT; component++) {
        if (!store_create(&scene->stores[component], &component_types[component])) {
            return refuse(problem, "out of memory");
        }
    }
    LMSG_BIND("scene.entities", scene->count, "read-only", "how many entities live");
    scene_add_commands(scene);
    return true;
}

static void step(void *state) {
    const struct scene *scene = state;
    LMSG_PLOT("entities", scene->count);
}

static void stop(void *state) {
    struct scene *scene = state;
    for (enum component component = 0; component < COMPONENT_COUNT; component++) {
        store_destroy(&scene->stores[component]);
    }
    content_free(&scene->content);
}

const struct module scene_module = {.name = "scene",
                                    .state_size = sizeof(struct scene),
                                    .start = start,
                                    .step = step,
                                    .stop = stop};
