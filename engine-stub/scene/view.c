/* Iterates over the entities that have some components. */
#include "scene/scene.h"

struct view scene_view(struct scene *scene, uint32_t components) {
    struct view view = {.scene = scene, .components = components, .end = scene->last_slot + 1};
    for (enum component component = 0; component < COMPONENT_COUNT; component++) {
        const struct store *store = &scene->stores[component];
        if (components & HAS(component) && store->slots && store->count < view.end) {
            view.driver = store;
            view.end = store->count;
        }
    }
    return view;
}

bool view_next(struct view *view) {
    while (view->next < view->end) {
        const uint32_t index = view->next++;
        /* Backwards through a sparse store, so that a removal moves only what was visited. */
        const uint32_t slot = view->driver ? view->driver->slots[view->end - 1 - index] : index;
        view->entity = &view->scene->entities[slot];
        if (view->entity->alive &&
            (view->entity->components & view->components) == view->components) {
            return true;
        }
    }
    return false;
}
