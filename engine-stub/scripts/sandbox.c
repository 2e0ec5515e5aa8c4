/* Keeps scripts from hanging or starving the game. */
#include "scripts/sandbox.h"

#include "core/engine.h"
#include "core/platform.h"

#include <lualib.h>
#include <stdlib.h>

enum {
    MEMORY_LIMIT = 64 * 1024 * 1024,
    INSTRUCTIONS_BETWEEN_CHECKS = 1000
};
constexpr int32_t SECONDS_LIMIT = 1;

static struct sandbox *sandbox_of(lua_State *lua) {
    void *sandbox = nullptr;
    lua_getallocf(lua, &sandbox);
    return sandbox;
}

void *sandbox_user(lua_State *lua) {
    return sandbox_of(lua)->user;
}

static void *resize(void *user, void *block, size_t old_size, size_t new_size) {
    struct sandbox *sandbox = user;
    const size_t others = sandbox->memory - (block ? old_size : 0);
    if (new_size == 0) {
        free(block);
        sandbox->memory = others;
        return nullptr;
    }
    void *resized = new_size <= MEMORY_LIMIT - others ? realloc(block, new_size) : nullptr;
    if (resized) {
        sandbox->memory = others + new_size;
    }
    return resized;
}

static void watch_the_clock(lua_State *lua, lua_Debug *where) {
    if (platform_seconds() > sandbox_of(lua)->deadline) {
        /* Failing at every instruction from here on gets past a script's own pcall. */
        lua_sethook(lua, watch_the_clock, LUA_MASKCOUNT, 1);
        lua_getinfo(lua, "Sl", where);
        lua_pushfstring(lua, "%s:%d: stopped after %d s; is this an endless loop?",
                        where->short_src, where->currentline, SECONDS_LIMIT);
        lua_error(lua);
    }
}

static void open_libraries(lua_State *lua, uint64_t seed) {
    static const luaL_Reg libraries[] = {{LUA_GNAME, luaopen_base},
                                         {LUA_MATHLIBNAME, luaopen_math},
                                         {LUA_STRLIBNAME, luaopen_string},
                                         {LUA_TABLIBNAME, luaopen_table}};
    /* The last two can run code while hooks are off, where nothing could stop it. */
    static const char *const withheld[] = {"dofile", "loadfile", "load", "setmetatable", "xpcall"};
    for (size_t i = 0; i < COUNT_OF(libraries); i++) {
        luaL_requiref(lua, libraries[i].name, libraries[i].func, true);
    }
    for (size_t i = 0; i < COUNT_OF(withheld); i++) {
        lua_pushnil(lua);
        lua_setglobal(lua, withheld[i]);
    }
    lua_getglobal(lua, LUA_MATHLIBNAME);
    lua_getfield(lua, -1, "randomseed");
    lua_pushinteger(lua, (lua_Integer)seed);
    lua_call(lua, 1, 0);
}

bool sandbox_open(struct sandbox *sandbox, const luaL_Reg *functions, void *user, uint64_t seed,
                  struct problem *problem) {
    *sandbox = (struct sandbox){.user = user};
    sandbox->lua = lua_newstate(resize, sandbox);
    if (!sandbox->lua) {
        return refuse(problem, "out of memory");
    }
    open_libraries(sandbox->lua, seed);
    lua_pushglobaltable(sandbox->lua);
    luaL_setfuncs(sandbox->lua, functions, 0);
    lua_settop(sandbox->lua, 0);
    return true;
}

void sandbox_close(struct sandbox *sandbox) {
    if (sandbox->lua) {
        lua_close(sandbox->lua);
    }
}

/* Making a Lua string can fail, so that too is done under protection. */
static int enter(lua_State *lua) {
    lua_pushstring(lua, *(const char **)lua_touserdata(lua, 2));
    lua_replace(lua, 2);
    lua_call(lua, 1, 0);
    return 0;
}

bool sandbox_call(struct sandbox *sandbox, lua_CFunction function, const char *text,
                  struct problem *problem) {
    lua_State *lua = sandbox->lua;
    sandbox->deadline = platform_seconds() + SECONDS_LIMIT;
    lua_sethook(lua, watch_the_clock, LUA_MASKCOUNT, INSTRUCTIONS_BETWEEN_CHECKS);
    lua_settop(lua, 0);
    lua_pushcfunction(lua, enter);
    lua_pushcfunction(lua, function);
    lua_pushlightuserdata(lua, &text);
    if (lua_pcall(lua, 2, 0, 0) == LUA_OK) {
        return true;
    }
    const bool explained = lua_type(lua, -1) == LUA_TSTRING;
    return refuse(problem, "%s", explained ? lua_tostring(lua, -1) : "the script raised an error");
}

void sandbox_require(lua_State *lua, bool fine, const struct problem *problem) {
    if (!fine) {
        luaL_error(lua, "%s", problem->text);
    }
}

const char *sandbox_join(lua_State *lua) {
    const int last = lua_gettop(lua);
    luaL_Buffer joined;
    luaL_buffinit(lua, &joined);
    for (int i = 1; i <= last; i++) {
        luaL_addstring(&joined, i > 1 ? " " : "");
        luaL_tolstring(lua, i, nullptr);
        luaL_addvalue(&joined);
    }
    luaL_pushresult(&joined);
    return lua_tostring(lua, -1);
}
