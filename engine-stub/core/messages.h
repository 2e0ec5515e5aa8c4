/* What the modules say to each other. A console sees each message as a line, and can send any. */
#ifndef ENGINE_MESSAGES_H
#define ENGINE_MESSAGES_H

#include <lmsg.h>

typedef struct MouseMoved {
    int32_t x, y;
} MouseMoved;
LMSG_TYPE(MouseMoved, LMSG_LEVEL_TRACE, "input", "The pointer moved",
          LMSG_FIELD(x, "pixels from the left"), LMSG_FIELD(y, "pixels from the top"));

typedef struct KeyPressed {
    enum key {
        KEY_DOWN,
        KEY_LEFT,
        KEY_RIGHT,
        KEY_UP,
        KEY_SPACE
    } key;
} KeyPressed;
LMSG_INPUT_TYPE(KeyPressed, LMSG_LEVEL_INFO, "input", "A key steers the player",
                LMSG_FIELD_AS(key, "down|left|right|up|space", "stop, walk, jump or dash"));

typedef struct Collision {
    uint32_t body, solid;
    float speed;
    bool landing;
} Collision;
LMSG_TYPE(Collision, LMSG_LEVEL_DEBUG, "physics", "A body ran into a solid",
          LMSG_FIELD(body, "the entity that moved"), LMSG_FIELD(solid, "the one that stopped it"),
          LMSG_FIELD_AS(speed, "0..1000", "metres a second"), LMSG_FIELD(landing, "from above"));

typedef struct Damage {
    uint32_t target;
    float amount;
    const char *cause;
} Damage;
LMSG_TYPE(Damage, LMSG_LEVEL_DEBUG, "combat", "An entity gets hurt", LMSG_FIELD(target, "its id"),
          LMSG_FIELD_AS(amount, "0..1000000", "health points"), LMSG_FIELD(cause, "what did it"));

typedef struct EntitySpawned {
    uint32_t id;
} EntitySpawned;
LMSG_TYPE(EntitySpawned, LMSG_LEVEL_INFO, "scene", "An entity entered the world",
          LMSG_FIELD(id, "the entity"));

typedef struct EntityDestroyed {
    uint32_t id;
} EntityDestroyed;
LMSG_TYPE(EntityDestroyed, LMSG_LEVEL_INFO, "scene", "An entity left the world",
          LMSG_FIELD(id, "the entity"));

typedef struct ResourceLoaded {
    const char *name;
    uint64_t bytes;
    bool built_in;
} ResourceLoaded;
LMSG_TYPE(ResourceLoaded, LMSG_LEVEL_INFO, "resources", "A file was read, or read again",
          LMSG_FIELD(name, "the file"), LMSG_FIELD(bytes, "its size"),
          LMSG_FIELD(built_in, "the program's own copy"));

#endif
