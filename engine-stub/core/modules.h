/* The usual modules, in the order in which they start and step. */
#ifndef ENGINE_MODULES_H
#define ENGINE_MODULES_H

#include "core/engine.h"

extern const struct module core_module;
extern const struct module trouble_module;
extern const struct module scene_module;
extern const struct module resources_module;
extern const struct module scripts_module;
extern const struct module input_module;
extern const struct module ai_module;
extern const struct module combat_module;
extern const struct module physics_module;
extern const struct module audio_module;

#endif
