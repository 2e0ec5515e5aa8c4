/* Builds and searches the prefabs and the level. */
#include "scene/content.h"

#include "scene/store.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const struct prefab *content_find(const struct content *content, const char *name,
                                  struct problem *problem) {
    for (size_t i = 0; i < content->prefab_count; i++) {
        if (strcmp(content->prefabs[i].name, name) == 0) {
            return &content->prefabs[i];
        }
    }
    refuse(problem, "no prefab \"%.40s\"; there are:", name);
    for (size_t i = 0; i < content->prefab_count; i++) {
        problem_offer(problem, content->prefabs[i].name);
    }
    return nullptr;
}

static bool may_define(const struct content *content, const char *name, struct problem *problem) {
    if (!name[0] || strlen(name) >= NAME_SIZE) {
        return refuse(problem, "a prefab's name takes 1 to %d bytes", NAME_SIZE - 1);
    }
    if (content_find(content, name, problem)) {
        return refuse(problem, "prefab \"%s\" is defined twice", name);
    }
    return content->prefab_count < PREFAB_LIMIT ||
           refuse(problem, "there may be only %d prefabs", PREFAB_LIMIT);
}

struct prefab *content_define(struct content *content, const char *name, struct problem *problem) {
    if (!may_define(content, name, problem)) {
        return nullptr;
    }
    struct prefab *prefab = &content->prefabs[content->prefab_count++];
    *prefab = (struct prefab){.glyph = '?', .components = HAS(POSITION)};
    snprintf(prefab->name, sizeof prefab->name, "%s", name);
    return prefab;
}

void prefab_add(struct prefab *prefab, uint32_t components) {
    prefab->components |= components;
    for (enum component component = 0; component < COMPONENT_COUNT; component++) {
        if (components & HAS(component)) {
            component_reset(component, prefab->data[component]);
        }
    }
}

static bool make_room(struct content *content, struct problem *problem) {
    if (content->level_count == SLOT_LIMIT - 1) {
        return refuse(problem, "a level holds at most %d entities", SLOT_LIMIT - 1);
    }
    if (content->level_count == content->level_capacity) {
        const size_t capacity = 2 * content->level_capacity + 32;
        struct placement *level = realloc(content->level, capacity * sizeof *level);
        if (!level) {
            return refuse(problem, "out of memory");
        }
        content->level = level;
        content->level_capacity = capacity;
    }
    return true;
}

bool content_place(struct content *content, const char *name, const double where[4],
                   struct problem *problem) {
    struct placement placement = {};
    const bool sized = where[2] != 0 || where[3] != 0;
    if (!content_find(content, name, problem) || !make_room(content, problem) ||
        !component_set(POSITION, &placement.position, "x", where[0], problem) ||
        !component_set(POSITION, &placement.position, "y", where[1], problem) ||
        (sized && !component_set(BOX, &placement.box, "width", where[2], problem)) ||
        (sized && !component_set(BOX, &placement.box, "height", where[3], problem))) {
        return false;
    }
    snprintf(placement.prefab, sizeof placement.prefab, "%s", name);
    content->level[content->level_count++] = placement;
    return true;
}

static bool same_placement(const struct placement *a, const struct placement *b) {
    return strcmp(a->prefab, b->prefab) == 0 && a->position.x == b->position.x &&
           a->position.y == b->position.y && a->box.width == b->box.width &&
           a->box.height == b->box.height;
}

bool content_same_level(const struct content *a, const struct content *b) {
    bool same = a->level_count == b->level_count;
    for (size_t i = 0; same && i < a->level_count; i++) {
        same = same_placement(&a->level[i], &b->level[i]);
    }
    return same;
}

void content_free(struct content *content) {
    free(content->level);
    *content = (struct content){};
}
