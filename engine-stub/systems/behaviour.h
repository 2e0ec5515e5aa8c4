/* What a walker does with its day. */
#ifndef ENGINE_BEHAVIOUR_H
#define ENGINE_BEHAVIOUR_H

#include "scene/scene.h"

#define WALKER_COMPONENTS (HAS(POSITION) | HAS(BODY) | HAS(WALK) | HAS(BRAIN))

/* Runs one step of the tree. `random` is the state of the game's random numbers. */
void behave(const struct view *walker, uint64_t *random);

/* Stands the walker still, at the start of the tree. */
void behaviour_reset(const struct view *walker);

#endif
