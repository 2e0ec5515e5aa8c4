/* One place that lines come from: a game, over all its runs, or a file. */
#ifndef MSGCON_SCREEN_GAMES_SOURCE_H
#define MSGCON_SCREEN_GAMES_SOURCE_H

#include "client/client.h"
#include "files/reader.h"
#include "model/catalog.h"
#include "model/kinds.h"
#include "model/merge.h"
#include "screen/keys.h"

/* A command that was sent, until its reply is in the log. */
typedef struct command {
    struct command *next;
    struct source *source;
    char *line;
    uint64_t sent_ms;
    bool echoed;   /* its Command record is in the log */
    bool answered; /* the reply waits for the records up to `end_seq` */
    uint64_t end_seq;
    lmsg_buffer output; /* not yet in the log */
    lmsg_buffer failure;
    lmsg_buffer progress; /* the last line of it */
} command;

/* Counts that the header turns into rates, once a second. */
typedef struct pace {
    uint64_t since_ms;
    uint64_t lines;
    uint64_t frame;
    int64_t unix_us;
    double lines_per_second;
    double frames_per_second; /* 0 if not known */
} pace;

typedef struct source {
    console *console;
    origin *origin; /* null until it has a name */
    merge_lane lane;
    char *wanted; /* the game or the path as it was given; null for any game */

    client *client; /* null for a file */
    command *commands;
    catalog catalog;
    bool describing;
    bool sampling;
    bool completing;
    lmsg_buffer completing_line;
    uint64_t describe_after_ms;

    file_reader *reader; /* null for a game, and once the file is read */
    uint64_t damaged;

    /* As of the last line that reached the store. */
    client_state state;
    bool run_is_new;
    uint64_t lines;
    uint64_t seq;
    uint64_t frame;
    char time[LMSG_TIME_LENGTH];
    pace pace;
} source;

/* Whether commands can be sent to it. */
static inline bool source_is_live(const source *self) {
    return self && self->client &&
           (client_current_state(self->client) == CLIENT_RUNNING ||
            client_current_state(self->client) == CLIENT_STOPPED);
}

/* ---- sources.c ---- */

/* Appends a source with neither client nor reader. Null, with a message, if there is no room. */
source *source_add(console *owner, const char *wanted);
void source_remove(source *self);

/* Gives it an origin, if it has none. False if memory ran out. */
bool source_name(source *self, const char *name);

/* ---- intake.c ---- */

/* Passes the wire's lines to the store, by way of the merge. */
void source_take(source *self, lmsg_slice lines);

/* Queues a change of state, with its sentence, behind the lines that came before it. */
void source_take_state(source *self, client_state state, const char *message);

/* Stores whatever waits in its lane, in order or not. */
void source_flush(source *self);

/* ---- commands.c ---- */

/* Whether a Command record is that of a command sent from here. */
bool commands_claim(source *self, const lmsg_record *record);

/* Stores the output whose turn has come. */
void commands_flush(source *self);
void commands_free(source *self);

/* ---- live.c, files.c ---- */

source *live_open(console *owner, const char *game);
void file_open(console *owner, const char *path);

#endif
