/* Evaluates Lua in the running game, with functions that reach the scene. */
#include "scripts/prompt.h"

static struct scene *scene_of(lua_State *lua) {
    const struct prompt *prompt = sandbox_user(lua);
    return prompt->scene;
}

static struct entity *check_entity(lua_State *lua) {
    struct problem problem;
    struct entity *entity = scene_find(scene_of(lua), luaL_checkinteger(lua, 1), &problem);
    sandbox_require(lua, entity, &problem);
    return entity;
}

static void *check_component(lua_State *lua, enum component *component) {
    struct problem problem;
    const struct entity *entity = check_entity(lua);
    const char *name = luaL_checkstring(lua, 2);
    void *data = scene_get_named(scene_of(lua), entity, name, component, &problem);
    sandbox_require(lua, data, &problem);
    return data;
}

/* spawn(prefab, x, y) gives the new id. */
static int spawn(lua_State *lua) {
    struct problem problem;
    const char *prefab = luaL_checkstring(lua, 1);
    const struct position at = {(float)luaL_checknumber(lua, 2), (float)luaL_checknumber(lua, 3)};
    const struct entity *entity = scene_spawn(scene_of(lua), prefab, at, &problem);
    sandbox_require(lua, entity, &problem);
    lua_pushinteger(lua, entity->id);
    return 1;
}

/* destroy(id) */
static int destroy(lua_State *lua) {
    scene_destroy(scene_of(lua), check_entity(lua));
    return 0;
}

/* entities([prefab]) gives a list of ids. */
static int entities(lua_State *lua) {
    const char *prefab = luaL_optstring(lua, 1, nullptr);
    lua_Integer count = 0;
    lua_newtable(lua);
    for (struct view view = scene_view(scene_of(lua), 0); view_next(&view);) {
        if (!prefab || strcmp(prefab, view.entity->prefab) == 0) {
            lua_pushinteger(lua, view.entity->id);
            lua_rawseti(lua, -2, ++count);
        }
    }
    return 1;
}

/* get(id, component, field) */
static int get(lua_State *lua) {
    struct problem problem;
    enum component component;
    const void *data = check_component(lua, &component);
    const struct field *field = component_field(component, luaL_checkstring(lua, 3), &problem);
    sandbox_require(lua, field, &problem);
    lua_pushnumber(lua, (double)field_read(field, data));
    return 1;
}

/* set(id, component, field, value) */
static int set(lua_State *lua) {
    struct problem problem;
    enum component component;
    void *data = check_component(lua, &component);
    const char *field = luaL_checkstring(lua, 3);
    const double value = luaL_checknumber(lua, 4);
    sandbox_require(lua, component_set(component, data, field, value, &problem), &problem);
    return 0;
}

static int print(lua_State *lua) {
    const struct prompt *prompt = sandbox_user(lua);
    lmsg_print(prompt->call, "%s", sandbox_join(lua));
    return 0;
}

/* Tries the code as an expression, then as statements, and prints what it gives. */
static int evaluate(lua_State *lua) {
    const char *code = lua_tostring(lua, 1);
    const char *expression = lua_pushfstring(lua, "return %s", code);
    if (luaL_loadbufferx(lua, expression, strlen(expression), "=lua", "t") != LUA_OK &&
        luaL_loadbufferx(lua, code, strlen(code), "=lua", "t") != LUA_OK) {
        return lua_error(lua);
    }
    lua_insert(lua, 1);
    lua_settop(lua, 1);
    lua_call(lua, 0, LUA_MULTRET);
    return lua_gettop(lua) > 0 ? print(lua) : 0;
}

/* Quotes inside the code are Lua's, so take it as typed, unless all of it is in quotes. */
static const char *code_of(lmsg_call *call) {
    const char *typed = lmsg_call_line(call);
    typed += strcspn(typed, " \t");
    typed += strspn(typed, " \t");
    return typed[0] == '"' && !lmsg_call_word(call, 2) ? lmsg_call_word(call, 1) : typed;
}

static void lua_command(lmsg_call *call, void *user) {
    struct prompt *prompt = user;
    struct problem problem;
    prompt->call = call;
    if (!sandbox_call(&prompt->sandbox, evaluate, code_of(call), &problem)) {
        lmsg_fail(call, "%s", problem.text);
    }
}

bool prompt_open(struct prompt *prompt, struct scene *scene, uint64_t seed,
                 struct problem *problem) {
    static const luaL_Reg functions[] = {{"spawn", spawn},
                                         {"destroy", destroy},
                                         {"entities", entities},
                                         {"get", get},
                                         {"set", set},
                                         {"print", print},
                                         {}};
    prompt->scene = scene;
    lmsg_add_command("lua", "code...", "Evaluate Lua, with spawn, destroy, entities, get and set",
                     lua_command, nullptr, prompt);
    return sandbox_open(&prompt->sandbox, functions, prompt, seed, problem);
}

void prompt_close(struct prompt *prompt) {
    sandbox_close(&prompt->sandbox);
}
