/* A Lua state that cannot reach files, and whose time and memory are bounded. */
#ifndef ENGINE_SANDBOX_H
#define ENGINE_SANDBOX_H

#include "core/problem.h"

#include <lauxlib.h>
#include <stdint.h>

struct sandbox {
    lua_State *lua;
    void *user;
    size_t memory;
    double deadline;
};

/* `functions` become globals. The sandbox must not move until it is closed. */
bool sandbox_open(struct sandbox *sandbox, const luaL_Reg *functions, void *user, uint64_t seed,
                  struct problem *problem);
void sandbox_close(struct sandbox *sandbox);

/* Calls `function`, whose one argument is `text`, and turns a Lua error into a problem. */
bool sandbox_call(struct sandbox *sandbox, lua_CFunction function, const char *text,
                  struct problem *problem);

/* These are for functions that Lua calls. */
void *sandbox_user(lua_State *lua);

/* Raises the problem as a Lua error, with the script's file and line, unless `fine`. */
void sandbox_require(lua_State *lua, bool fine, const struct problem *problem);

/* The values on the stack, as one text. */
const char *sandbox_join(lua_State *lua);

#endif
