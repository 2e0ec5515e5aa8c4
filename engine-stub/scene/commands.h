/* The console's way into the scene. */
#ifndef ENGINE_SCENE_COMMANDS_H
#define ENGINE_SCENE_COMMANDS_H

#include "scene/scene.h"

#include <lmsg.h>

void scene_add_commands(struct scene *scene);

/* Handlers that only show things. Their `user` is the scene. */
lmsg_handler show_entities, show_map;

void show_entity(lmsg_call *call, const struct scene *scene, const struct entity *entity);

#endif
