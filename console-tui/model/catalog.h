/* What the console keeps of a game's `describe`: its variables, and its channels' levels. */
#ifndef MSGCON_MODEL_CATALOG_H
#define MSGCON_MODEL_CATALOG_H

#include "wire/json.h"

typedef struct variable {
    lmsg_slice name;
    lmsg_slice value;
    lmsg_slice default_value;
    lmsg_slice summary;
    lmsg_slice help;
    bool is_text;
    bool changed;
    bool read_only;
} variable;

typedef struct channel_level {
    lmsg_slice name;
    uint8_t level;
} channel_level;

/* A zeroed catalog is empty and ready. */
typedef struct catalog {
    variable *variables;
    size_t variable_count;
    size_t variable_capacity;
    channel_level *channels;
    size_t channel_count;
    size_t channel_capacity;
    lmsg_buffer texts;
} catalog;

/* Replaces the contents. */
void catalog_read(catalog *self, lmsg_json describe);
void catalog_free(catalog *self);

/* Null if there is none. */
const variable *catalog_variable(const catalog *self, lmsg_slice name);

/* The lowest level that the game records on a channel; 0 if that is not known. */
uint8_t catalog_channel_level(const catalog *self, lmsg_slice name);

#endif
