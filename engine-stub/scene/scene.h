/* The entities, their components, and views over them. Located as "scene". */
#ifndef ENGINE_SCENE_H
#define ENGINE_SCENE_H

#include "core/engine.h"
#include "scene/content.h"
#include "scene/store.h"

/* generation * SLOT_LIMIT + slot, so 200014 is the third entity to have slot 14, and the id of one
 * that is gone finds nothing. Never 0. */
typedef uint32_t entity_id;

enum {
    GENERATION_LIMIT = 20000
};

struct entity {
    entity_id id;
    bool alive;
    char glyph;
    uint32_t components;
    uint32_t next_free; /* a slot, while this one is free */
    char prefab[NAME_SIZE];
};

struct scene {
    struct content content;
    struct store stores[COMPONENT_COUNT];
    uint32_t count; /* of living entities */
    uint32_t last_slot, first_free;
    struct entity entities[SLOT_LIMIT]; /* by slot */
};

/* These two return null on failure. */
struct entity *scene_find(struct scene *scene, int64_t id, struct problem *problem);
struct entity *scene_spawn(struct scene *scene, const char *prefab, struct position at,
                           struct problem *problem);

void scene_destroy(struct scene *scene, struct entity *entity);

/* Gives an entity exactly these components. New ones have their initial values. */
void scene_compose(struct scene *scene, struct entity *entity, uint32_t components);

/* Null if the entity lacks it. */
static inline void *scene_get(const struct scene *scene, const struct entity *entity,
                              enum component component) {
    const uint32_t slot = (uint32_t)(entity - scene->entities);
    return entity->components & HAS(component) ? store_get(&scene->stores[component], slot)
                                               : nullptr;
}

/* As scene_get, by name. */
void *scene_get_named(const struct scene *scene, const struct entity *entity, const char *name,
                      enum component *component, struct problem *problem);

/* Takes over new content, leaving it empty. Living entities get what changed in their prefabs, and
 * a level that differs replaces them all. */
void scene_adopt(struct scene *scene, struct content *content);

/* Visits the entities that have all of some components:
 *
 *     for (struct view view = scene_view(scene, HAS(POSITION) | HAS(BODY)); view_next(&view);) {
 *         struct body *body = view_get(&view, BODY);
 *
 * The loop may spawn, and may destroy the entity that it is visiting. */
struct view {
    struct entity *entity;
    struct scene *scene;
    uint32_t components;
    const struct store *driver; /* the smallest sparse store among them, if any */
    uint32_t next, end;
};

struct view scene_view(struct scene *scene, uint32_t components);
bool view_next(struct view *view);

static inline void *view_get(const struct view *view, enum component component) {
    return scene_get(view->scene, view->entity, component);
}

#endif
