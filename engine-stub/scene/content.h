/* What the scripts describe: the prefabs and the level. */
#ifndef ENGINE_CONTENT_H
#define ENGINE_CONTENT_H

#include "scene/components.h"

enum {
    NAME_SIZE = 32,
    PREFAB_LIMIT = 64
};

struct prefab {
    char name[NAME_SIZE];
    char glyph;
    uint32_t components;
    char data[COMPONENT_COUNT][COMPONENT_SIZE_LIMIT];
};

struct placement {
    char prefab[NAME_SIZE];
    struct position position;
    struct box box; /* zero for the prefab's own */
};

struct content {
    struct prefab prefabs[PREFAB_LIMIT];
    size_t prefab_count;
    struct placement *level;
    size_t level_count, level_capacity;
};

/* Starts a prefab that has only a position. Null on failure. */
struct prefab *content_define(struct content *content, const char *name, struct problem *problem);

/* Adds components, with their initial values. */
void prefab_add(struct prefab *prefab, uint32_t components);

/* Null if there is no such prefab. */
const struct prefab *content_find(const struct content *content, const char *name,
                                  struct problem *problem);

/* Adds to the level: `where` is x, y, then a width and height or zeros. */
bool content_place(struct content *content, const char *name, const double where[4],
                   struct problem *problem);

bool content_same_level(const struct content *a, const struct content *b);

void content_free(struct content *content);

#endif
