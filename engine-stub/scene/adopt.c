/* Brings a running scene into line with new content. */
#include "scene/scene.h"

#include <lmsg.h>

/* Passes on only what was edited, so a walker that gets faster keeps its place and its wounds. */
static void update(struct scene *scene, struct entity *entity, const struct prefab *before,
                   const struct prefab *after) {
    const uint32_t added = after->components & ~before->components;
    const uint32_t removed = before->components & ~after->components;
    scene_compose(scene, entity, (entity->components | added) & ~removed);
    entity->glyph = after->glyph;
    for (enum component component = 0; component < COMPONENT_COUNT; component++) {
        void *data = scene_get(scene, entity, component);
        if (!data || !(after->components & HAS(component))) {
            continue;
        }
        for (const struct field *field = component_types[component].fields; field->name; field++) {
            const float value = field_read(field, after->data[component]);
            if (added & HAS(component) || value != field_read(field, before->data[component])) {
                field_write(field, data, value);
            }
        }
    }
}

static void build_level(struct scene *scene) {
    for (size_t i = 0; i < scene->content.level_count; i++) {
        const struct placement *placed = &scene->content.level[i];
        struct problem problem;
        struct entity *entity = scene_spawn(scene, placed->prefab, placed->position, &problem);
        if (!entity) {
            LMSG_ERROR("scene", "%s", problem.text);
        } else if (placed->box.width > 0) {
            scene_compose(scene, entity, entity->components | HAS(BOX));
            *(struct box *)scene_get(scene, entity, BOX) = placed->box;
        }
    }
    LMSG_INFO("scene", "the level is ready, with %u entities", scene->count);
}

void scene_adopt(struct scene *scene, struct content *content) {
    const bool same_level = content_same_level(&scene->content, content);
    for (struct view view = scene_view(scene, 0); view_next(&view);) {
        struct problem unused;
        const struct prefab *before = content_find(&scene->content, view.entity->prefab, &unused);
        const struct prefab *after = content_find(content, view.entity->prefab, &unused);
        if (!same_level) {
            scene_destroy(scene, view.entity);
        } else if (before && after) {
            update(scene, view.entity, before, after);
        }
    }
    content_free(&scene->content);
    scene->content = *content;
    *content = (struct content){};
    if (!same_level) {
        build_level(scene);
    }
}
