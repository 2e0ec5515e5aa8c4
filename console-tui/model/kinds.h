/* A kind is all that many lines share: their game, level, channel and type. The index keeps only a
 * kind's number for each line, so most questions are asked once a kind instead of once a line. */
#ifndef MSGCON_MODEL_KINDS_H
#define MSGCON_MODEL_KINDS_H

#include "base/level.h"
#include "base/map.h"
#include "model/channels.h"
#include "wire/record.h"

enum {
    KIND_BITS = 20,
    KIND_LIMIT = 32768, /* past it, new channels and types are lumped together */
    ORIGIN_NAME_SIZE = 64,
};

/* A game, over all its runs, or a file. */
typedef struct origin {
    char name[ORIGIN_NAME_SIZE];  /* what `game:` matches */
    char label[ORIGIN_NAME_SIZE]; /* what tells it from its namesakes */
    uint32_t index;
    lmsg_map kinds[2]; /* by whether this console sent the command */
    struct origin *earlier;
} origin;

typedef enum line_role {
    ROLE_RECORD,
    ROLE_COMMAND,     /* another client's */
    ROLE_OWN_COMMAND, /* this console's */
    ROLE_REPLY,
    ROLE_NOTICE, /* a gap, a restart, a crash or dropped calls: nothing hides it */
} line_role;

typedef struct kind {
    uint32_t id;
    origin *origin;
    line_role role;
    uint8_t level;
    bool lumped; /* its lines differ in channel and type */
    bool typed;
    lmsg_slice channel;
    lmsg_slice type;
    channel_node *node; /* null for replies and notices */
    uint64_t count;     /* of stored lines */
} kind;

/* A zeroed table is empty and ready. */
typedef struct kind_table {
    kind **items; /* by id */
    size_t count;
    size_t capacity;
    origin *origins; /* the latest first */
    channel_tree channels;
    uint64_t level_counts[LMSG_LEVEL_COUNT]; /* of the games' own lines, as of the last tally */
    uint64_t line_count;                     /* of all but notices, likewise */
} kind_table;

void kinds_free(kind_table *table);

/* Each gives null if memory ran out. */
origin *kinds_add_origin(kind_table *table, const char *name);
kind *kinds_find(kind_table *table, origin *from, const lmsg_record *record, bool own_command);

/* Brings the counts of the levels and of the channel tree up to date. */
void kinds_tally(kind_table *table);

#endif
