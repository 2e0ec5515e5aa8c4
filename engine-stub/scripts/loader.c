/* The functions that content scripts call: include, prefab, place and print. */
#include "scripts/loader.h"

#include "scripts/sandbox.h"

#include <ctype.h>
#include <lmsg.h>

struct loader {
    struct content *content;
    struct resources *resources;
};

/* include(name) runs a script and gives what it returns. */
static int include(lua_State *lua) {
    const struct loader *loader = sandbox_user(lua);
    const char *name = luaL_checkstring(lua, 1);
    struct problem problem;
    const struct file *file = resources_get(loader->resources, name, &problem);
    sandbox_require(lua, file, &problem);
    if (luaL_loadbufferx(lua, file->text, file->size, lua_pushfstring(lua, "@%s", name), "t")) {
        return lua_error(lua);
    }
    lua_call(lua, 0, 1);
    return 1;
}

/* While a table is walked with lua_next: the name of the entry in hand. */
static const char *key_name(lua_State *lua) {
    if (lua_type(lua, -2) != LUA_TSTRING) {
        luaL_error(lua, "a prefab's entries need names, as in health = { points = 30 }");
    }
    return lua_tostring(lua, -2);
}

static void read_glyph(lua_State *lua, struct prefab *prefab) {
    const char *glyph = lua_tostring(lua, -1);
    if (!glyph || !isgraph((unsigned char)glyph[0]) || glyph[1]) {
        luaL_error(lua, "glyph must be one ASCII character");
    } else {
        prefab->glyph = glyph[0];
    }
}

static void read_component(lua_State *lua, struct prefab *prefab, const char *name) {
    struct problem problem;
    enum component component;
    sandbox_require(lua, component_find(name, &component, &problem), &problem);
    if (!lua_istable(lua, -1)) {
        luaL_error(lua, "%s must be a table of fields, or {}", name);
    }
    prefab_add(prefab, HAS(component));
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
        const char *field = key_name(lua);
        if (lua_type(lua, -1) != LUA_TNUMBER) {
            luaL_error(lua, "%s.%s must be a number", name, field);
        }
        const double value = lua_tonumber(lua, -1);
        const bool set = component_set(component, prefab->data[component], field, value, &problem);
        sandbox_require(lua, set, &problem);
    }
}

/* prefab(name, { glyph = "#", component = { field = number } }) */
static int define_prefab(lua_State *lua) {
    const struct loader *loader = sandbox_user(lua);
    luaL_checktype(lua, 2, LUA_TTABLE);
    struct problem problem;
    struct prefab *prefab = content_define(loader->content, luaL_checkstring(lua, 1), &problem);
    sandbox_require(lua, prefab, &problem);
    for (lua_pushnil(lua); lua_next(lua, 2); lua_pop(lua, 1)) {
        const char *name = key_name(lua);
        if (strcmp(name, "glyph") == 0) {
            read_glyph(lua, prefab);
        } else {
            read_component(lua, prefab, name);
        }
    }
    return 0;
}

/* place(prefab, x, y [, width, height]) */
static int place(lua_State *lua) {
    const struct loader *loader = sandbox_user(lua);
    const char *name = luaL_checkstring(lua, 1);
    const double where[] = {luaL_checknumber(lua, 2), luaL_checknumber(lua, 3),
                            luaL_optnumber(lua, 4, 0), luaL_optnumber(lua, 5, 0)};
    struct problem problem;
    sandbox_require(lua, content_place(loader->content, name, where, &problem), &problem);
    return 0;
}

static int print(lua_State *lua) {
    const char *text = sandbox_join(lua);
    lmsg_write(LMSG_LEVEL_INFO, "scripts", text, strlen(text));
    return 0;
}

bool content_load(struct content *content, struct resources *resources, uint64_t seed,
                  struct problem *problem) {
    static const luaL_Reg functions[] = {
        {"include", include}, {"prefab", define_prefab}, {"place", place}, {"print", print}, {}};
    *content = (struct content){};
    struct loader loader = {content, resources};
    struct sandbox sandbox;
    const bool loaded = sandbox_open(&sandbox, functions, &loader, seed, problem) &&
                        sandbox_call(&sandbox, include, "prefabs.lua", problem) &&
                        sandbox_call(&sandbox, include, "level.lua", problem);
    sandbox_close(&sandbox);
    if (!loaded) {
        content_free(content);
    }
    return loaded;
}
