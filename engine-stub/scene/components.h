/* What entities are made of. To add a component, give it a struct and a name here, and a row in
 * components.c: the console and the scripts can then create and edit it. Units are metres and
 * seconds, and y points up. */
#ifndef ENGINE_COMPONENTS_H
#define ENGINE_COMPONENTS_H

#include "core/problem.h"

#include <stddef.h>
#include <stdint.h>

enum axis {
    X,
    Y
};

struct position {
    float x, y; /* of the lower left corner */
};

struct box {
    float width, height;
};

struct body {
    float vx, vy;
    bool blocked[2]; /* by a solid in the last step, along each axis */
    bool grounded;
};

struct health {
    float points;
};

struct walk {
    float speed;
    float direction; /* -1 is left, 1 is right */
};

struct dash {
    float speed, direction;
    float seconds; /* still to go */
};

struct jump {
    float speed;
    bool wanted;
};

struct brain {
    float patience;  /* the longest wait between walks */
    float seconds;   /* left of the current action; 0 between actions */
    uint8_t path[2]; /* the running child at each depth of the behaviour tree */
};

struct turret {
    float range, damage, reload;
    float seconds; /* until it can fire */
    uint32_t target;
};

struct nest {
    float period;
    float population; /* it rests while this many walkers live */
    float seconds;    /* since the last one hatched */
};

enum component {
    POSITION,
    BOX,
    BODY,
    SOLID, /* no data: bodies cannot pass through it */
    HEALTH,
    WALK,
    DASH,
    JUMP,
    BRAIN,
    TURRET,
    NEST,
    PLAYER, /* no data: the keys steer it */
    COMPONENT_COUNT
};

/* A set of components, as in HAS(POSITION) | HAS(BOX). */
#define HAS(component) (1U << (component))

enum {
    COMPONENT_SIZE_LIMIT = 32,
    FIELD_LIMIT = 3
};

/* A float in a component that the console and the scripts may change. */
struct field {
    const char *name;
    size_t offset;
    float initial, min, max;
};

struct component_type {
    const char *name;
    const char *help;
    size_t size;
    bool sparse;                          /* few entities have it */
    struct field fields[FIELD_LIMIT + 1]; /* ends with a null name */
};

extern const struct component_type component_types[COMPONENT_COUNT];

bool component_find(const char *name, enum component *found, struct problem *problem);

/* Null if there is no such field. */
const struct field *component_field(enum component component, const char *name,
                                    struct problem *problem);

/* Sets the named field of a component's `data`, if the value is in range. */
bool component_set(enum component component, void *data, const char *name, double value,
                   struct problem *problem);

float field_read(const struct field *field, const void *data);
void field_write(const struct field *field, void *data, float value);

/* Gives every field its initial value. */
void component_reset(enum component component, void *data);

#endif
