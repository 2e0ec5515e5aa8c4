/* Turns prefabs.lua and level.lua into content. */
#ifndef ENGINE_LOADER_H
#define ENGINE_LOADER_H

#include "scene/content.h"
#include "scripts/resources.h"

/* Fills in `content`, which the caller then owns. The running game is not touched. */
bool content_load(struct content *content, struct resources *resources, uint64_t seed,
                  struct problem *problem);

#endif
