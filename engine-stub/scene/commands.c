/* Commands that create, edit and destroy entities, and the completion of their arguments. */
#include "scene/commands.h"

#include <stdio.h>

static void spawn(lmsg_call *call, void *scene) {
    struct problem problem;
    const struct position at = {lmsg_arg_float(call, "x"), lmsg_arg_float(call, "y")};
    const struct entity *entity = scene_spawn(scene, lmsg_arg_text(call, "prefab"), at, &problem);
    if (!entity) {
        lmsg_fail(call, "%s", problem.text);
        return;
    }
    lmsg_print(call, "%u", entity->id);
    lmsg_return_json(call, "%u", entity->id);
}

/* The entity that the "id" argument names. If there is none, the call has failed. */
static struct entity *chosen_entity(lmsg_call *call, struct scene *scene) {
    struct problem problem;
    struct entity *entity = scene_find(scene, lmsg_arg_int(call, "id"), &problem);
    if (!entity) {
        lmsg_fail(call, "%s", problem.text);
    }
    return entity;
}

static void destroy(lmsg_call *call, void *scene) {
    struct entity *entity = chosen_entity(call, scene);
    if (entity) {
        scene_destroy(scene, entity);
    }
}

static void inspect(lmsg_call *call, void *scene) {
    const struct entity *entity = chosen_entity(call, scene);
    if (entity) {
        show_entity(call, scene, entity);
    }
}

static void add_component(lmsg_call *call, void *scene) {
    struct entity *entity = chosen_entity(call, scene);
    const char *name = lmsg_arg_text(call, "component");
    struct problem problem;
    enum component component;
    if (!entity) {
        return;
    }
    if (!component_find(name, &component, &problem)) {
        lmsg_fail(call, "%s", problem.text);
    } else if (entity->components & HAS(component)) {
        lmsg_fail(call, "%s %u already has a %s component", entity->prefab, entity->id, name);
    } else {
        scene_compose(scene, entity, entity->components | HAS(component));
    }
}

static void remove_component(lmsg_call *call, void *scene) {
    struct entity *entity = chosen_entity(call, scene);
    struct problem problem;
    enum component component;
    if (!entity) {
        return;
    }
    if (scene_get_named(scene, entity, lmsg_arg_text(call, "component"), &component, &problem)) {
        scene_compose(scene, entity, entity->components & ~HAS(component));
    } else {
        lmsg_fail(call, "%s", problem.text);
    }
}

static void set_component(lmsg_call *call, void *scene) {
    const struct entity *entity = chosen_entity(call, scene);
    struct problem problem;
    enum component component;
    if (!entity) {
        return;
    }
    void *data =
        scene_get_named(scene, entity, lmsg_arg_text(call, "component"), &component, &problem);
    if (!data || !component_set(component, data, lmsg_arg_text(call, "field"),
                                lmsg_arg_double(call, "value"), &problem)) {
        lmsg_fail(call, "%s", problem.text);
    }
}

static void complete(lmsg_completion *completion, const char *argument, void *user) {
    struct scene *scene = user;
    struct problem unused;
    enum component component;
    if (strcmp(argument, "prefab") == 0) {
        for (size_t i = 0; i < scene->content.prefab_count; i++) {
            lmsg_offer(completion, scene->content.prefabs[i].name, nullptr);
        }
    } else if (strcmp(argument, "id") == 0) {
        for (struct view view = scene_view(scene, 0); view_next(&view);) {
            char id[16];
            snprintf(id, sizeof id, "%u", view.entity->id);
            lmsg_offer(completion, id, view.entity->prefab);
        }
    } else if (strcmp(argument, "component") == 0) {
        for (size_t i = 0; i < COMPONENT_COUNT; i++) {
            lmsg_offer(completion, component_types[i].name, component_types[i].help);
        }
    } else if (strcmp(argument, "field") == 0 &&
               component_find(lmsg_completion_text(completion, "component"), &component, &unused)) {
        for (const struct field *field = component_types[component].fields; field->name; field++) {
            lmsg_offer(completion, field->name, nullptr);
        }
    }
}

void scene_add_commands(struct scene *scene) {
    static const struct {
        const char *name, *arguments, *help;
        lmsg_handler *handler;
    } commands[] = {
        {"spawn", "prefab [x:float]=9 [y:float]=3", "Create an entity and print its id", spawn},
        {"destroy", "id:uint32", "Remove an entity", destroy},
        {"inspect", "id:uint32", "Show an entity's components", inspect},
        {"entities", "", "List the entities", show_entities},
        {"look", "", "Draw the world", show_map},
        {"component.add", "id:uint32 component", "Give an entity a component", add_component},
        {"component.remove", "id:uint32 component", "Take a component away", remove_component},
        {"component.set", "id:uint32 component field value:float", "Change a component's field",
         set_component},
    };
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        lmsg_add_command(commands[i].name, commands[i].arguments, commands[i].help,
                         commands[i].handler, complete, scene);
    }
}
