/* Stands in for the scripts module in a build without Lua, with a small level written in C. */
#include "core/modules.h"
#include "scene/scene.h"

#include <lmsg.h>

#define THING (HAS(BOX) | HAS(HEALTH))
#define ACTOR (THING | HAS(BODY) | HAS(WALK) | HAS(JUMP))

static const struct {
    const char *name;
    char glyph;
    uint32_t components;
} prefabs[] = {
    {"wall", '=', HAS(BOX) | HAS(SOLID)}, {"crate", '#', THING | HAS(BODY)},
    {"walker", 'w', ACTOR | HAS(BRAIN)},  {"player", '@', ACTOR | HAS(DASH) | HAS(PLAYER)},
    {"turret", 'T', THING | HAS(TURRET)}, {"nest", 'O', HAS(BOX) | HAS(NEST)},
};

static const struct {
    const char *prefab;
    double where[4];
} level[] = {
    {"player", {6, 1}}, {"wall", {0, 0, 54, 1}}, {"wall", {0, 1, 1, 14}}, {"wall", {34, 1}},
    {"crate", {3, 1}},  {"turret", {25, 1}},     {"nest", {42, 3}},       {"walker", {30, 1}},
};

static void needs_lua(lmsg_call *call, void *) {
    lmsg_fail(call, "this engine-stub was built without Lua");
}

static bool start(void *, struct engine *engine, struct problem *problem) {
    struct content content = {};
    if (engine->options.content) {
        return refuse(problem, "--content needs Lua, and this program was built without it");
    }
    lmsg_add_command("lua", "code...", "Needs a build with Lua", needs_lua, nullptr, nullptr);
    lmsg_add_command("reload", "", "Needs a build with Lua", needs_lua, nullptr, nullptr);
    for (size_t i = 0; i < COUNT_OF(prefabs); i++) {
        struct prefab *prefab = content_define(&content, prefabs[i].name, problem);
        prefab->glyph = prefabs[i].glyph;
        prefab_add(prefab, prefabs[i].components);
    }
    bool placed = true;
    for (size_t i = 0; placed && i < COUNT_OF(level); i++) {
        placed = content_place(&content, level[i].prefab, level[i].where, problem);
    }
    scene_adopt(engine_locate(engine, "scene"), &content);
    return placed;
}

const struct module scripts_module = {.name = "scripts", .start = start};
