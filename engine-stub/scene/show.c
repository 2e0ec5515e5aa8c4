/* The scene as text: a list, one entity in full, and a map. */
#include "scene/commands.h"

#include <math.h>
#include <stdio.h>

enum {
    MAP_WIDTH = 64,
    MAP_HEIGHT = 16
};

void show_entities(lmsg_call *call, void *scene) {
    for (struct view view = scene_view(scene, 0); view_next(&view);) {
        const struct position *at = view_get(&view, POSITION);
        const struct entity *entity = view.entity;
        if (at) {
            lmsg_print(call, "%-8u %-8s at %g, %g", entity->id, entity->prefab, (double)at->x,
                       (double)at->y);
        } else {
            lmsg_print(call, "%-8u %s", entity->id, entity->prefab);
        }
    }
}

void show_entity(lmsg_call *call, const struct scene *scene, const struct entity *entity) {
    lmsg_print(call, "%s %u", entity->prefab, entity->id);
    for (enum component component = 0; component < COMPONENT_COUNT; component++) {
        const void *data = scene_get(scene, entity, component);
        if (!data) {
            continue;
        }
        char fields[128] = "";
        for (const struct field *field = component_types[component].fields; field->name; field++) {
            const size_t used = strlen(fields);
            snprintf(fields + used, sizeof fields - used, " %s=%g", field->name,
                     (double)field_read(field, data));
        }
        lmsg_print(call, "  %s%s", component_types[component].name, fields);
    }
}

static int nearest_cell(float metres, int limit) {
    return (int)fminf(fmaxf(roundf(metres), 0), (float)limit);
}

static void draw(char map[MAP_HEIGHT][MAP_WIDTH], const struct view *view) {
    const struct position *at = view_get(view, POSITION);
    const struct box *box = view_get(view, BOX);
    const int right = nearest_cell(at->x + (box ? fmaxf(box->width, 1) : 1), MAP_WIDTH);
    const int top = nearest_cell(at->y + (box ? fmaxf(box->height, 1) : 1), MAP_HEIGHT);
    for (int y = nearest_cell(at->y, MAP_HEIGHT); y < top; y++) {
        for (int x = nearest_cell(at->x, MAP_WIDTH); x < right; x++) {
            map[y][x] = view->entity->glyph;
        }
    }
}

void show_map(lmsg_call *call, void *scene) {
    static const uint32_t layers[] = {HAS(POSITION), HAS(POSITION) | HAS(PLAYER)};
    char map[MAP_HEIGHT][MAP_WIDTH];
    memset(map, ' ', sizeof map);
    for (size_t i = 0; i < COUNT_OF(layers); i++) {
        for (struct view view = scene_view(scene, layers[i]); view_next(&view);) {
            draw(map, &view);
        }
    }
    for (int y = MAP_HEIGHT - 1; y >= 0; y--) {
        lmsg_print(call, "%.*s", MAP_WIDTH, map[y]);
    }
}
