/* The register of component types, by name. */
#include "scene/components.h"

#include <string.h>

#define FIELD(type, name, initial, min, max) {#name, offsetof(struct type, name), initial, min, max}

/* clang-format off */
const struct component_type component_types[COMPONENT_COUNT] = {
    [POSITION] = {"position", "where it is", sizeof(struct position), .fields = {
        FIELD(position, x, 0, -1000, 1000),
        FIELD(position, y, 0, -1000, 1000)}},
    [BOX] = {"box", "the room it takes", sizeof(struct box), .fields = {
        FIELD(box, width, 1, 0.125F, 1000),
        FIELD(box, height, 1, 0.125F, 1000)}},
    [BODY] = {"body", "falls and collides", sizeof(struct body), .fields = {
        FIELD(body, vx, 0, -100, 100),
        FIELD(body, vy, 0, -100, 100)}},
    [SOLID] = {"solid", "stops bodies", .sparse = true},
    [HEALTH] = {"health", "can be destroyed by Damage", sizeof(struct health), .fields = {
        FIELD(health, points, 100, 0, 1e6F)}},
    [WALK] = {"walk", "moves sideways", sizeof(struct walk), .fields = {
        FIELD(walk, speed, 3, 0, 100),
        FIELD(walk, direction, 0, -1, 1)}},
    [DASH] = {"dash", "adds a burst to a walk", sizeof(struct dash), .sparse = true, .fields = {
        FIELD(dash, speed, 12, 0, 100),
        FIELD(dash, direction, 1, -1, 1),
        FIELD(dash, seconds, 0, 0, 60)}},
    [JUMP] = {"jump", "can leave the ground", sizeof(struct jump), .fields = {
        FIELD(jump, speed, 7, 0, 100)}},
    [BRAIN] = {"brain", "wanders about", sizeof(struct brain), .fields = {
        FIELD(brain, patience, 1.5F, 0, 60)}},
    [TURRET] = {"turret", "shoots at brains", sizeof(struct turret), .sparse = true, .fields = {
        FIELD(turret, range, 9, 0, 1000),
        FIELD(turret, damage, 12.5F, 0, 1e6F),
        FIELD(turret, reload, 0.75F, 0, 60)}},
    [NEST] = {"nest", "hatches walkers", sizeof(struct nest), .sparse = true, .fields = {
        FIELD(nest, period, 2, 0, 60),
        FIELD(nest, population, 8, 0, 10000)}},
    [PLAYER] = {"player", "is steered by KeyPressed", .sparse = true},
};
/* clang-format on */

bool component_find(const char *name, enum component *found, struct problem *problem) {
    for (*found = 0; *found < COMPONENT_COUNT; ++*found) {
        if (strcmp(component_types[*found].name, name) == 0) {
            return true;
        }
    }
    refuse(problem, "no component \"%.40s\"; there are:", name);
    for (size_t i = 0; i < COMPONENT_COUNT; i++) {
        problem_offer(problem, component_types[i].name);
    }
    return false;
}

const struct field *component_field(enum component component, const char *name,
                                    struct problem *problem) {
    const struct component_type *type = &component_types[component];
    refuse(problem, "%s has no field \"%.40s\"%s", type->name, name,
           type->fields[0].name ? "; it has:" : "");
    for (const struct field *field = type->fields; field->name; field++) {
        if (strcmp(field->name, name) == 0) {
            return field;
        }
        problem_offer(problem, field->name);
    }
    return nullptr;
}

float field_read(const struct field *field, const void *data) {
    float value;
    memcpy(&value, (const char *)data + field->offset, sizeof value);
    return value;
}

void field_write(const struct field *field, void *data, float value) {
    memcpy((char *)data + field->offset, &value, sizeof value);
}

bool component_set(enum component component, void *data, const char *name, double value,
                   struct problem *problem) {
    const struct field *field = component_field(component, name, problem);
    if (!field) {
        return false;
    }
    if (!(value >= (double)field->min && value <= (double)field->max)) {
        return refuse(problem, "%s.%s must be from %.7g to %.7g, not %.7g",
                      component_types[component].name, name, (double)field->min, (double)field->max,
                      value);
    }
    field_write(field, data, (float)value);
    return true;
}

void component_reset(enum component component, void *data) {
    memset(data, 0, component_types[component].size);
    for (const struct field *field = component_types[component].fields; field->name; field++) {
        field_write(field, data, field->initial);
    }
}
