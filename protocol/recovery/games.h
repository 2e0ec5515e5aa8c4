/* The games in a runtime folder, and how each is doing. Any thread. */
#ifndef LMSG_RECOVERY_GAMES_H
#define LMSG_RECOVERY_GAMES_H

#include "base/bounds.h"
#include "base/buffer.h"

typedef enum lmsg_game_state {
    LMSG_GAME_RUNNING,
    LMSG_GAME_STOPPED, /* alive, but silent for LMSG_STOPPED_AFTER_MS: a debugger or SIGSTOP */
    LMSG_GAME_EXITED,
    LMSG_GAME_CRASHED, /* gone without lmsg_stop or exit(); also a copy made while it ran */
} lmsg_game_state;

enum {
    LMSG_STOPPED_AFTER_MS = 500
};

/* One run of a game. It holds no pointer, so it may be copied. Every text is terminated, and the
 * name and the run hold only letters, digits, `_` and `-`. */
typedef struct lmsg_game {
    char name[LMSG_NAME_LIMIT + 1];
    uint32_t pid;
    char run[24];        /* empty if its recorder is missing or cannot be read */
    char address[512];   /* such as "unix:PATH"; empty if it does not listen */
    char recorder[4096]; /* the path; empty for a live game that had no room for one */
    int64_t started_unix_ns;
    uint64_t heartbeat_ns; /* lmsg_clock_steady_ns at its last sign of life */
    lmsg_game_state state;
} lmsg_game;

/* A zeroed list is empty and ready. */
typedef struct lmsg_games {
    lmsg_game *items;
    size_t count;
    size_t capacity;
} lmsg_games;

/* Replaces the list with the games in `folder`, which comes from lmsg_runtime_folder, earliest
 * start first. A recorder of an unknown version is listed by its file's name, so that opening it
 * can say what is wrong. Costs a few system calls a game. Returns 0 or an errno value. */
int lmsg_games_find(const char *folder, lmsg_games *games);
void lmsg_games_free(lmsg_games *games);

/* "running", "stopped", "exited" or "crashed". */
const char *lmsg_game_state_name(lmsg_game_state state);

static inline bool lmsg_game_state_is_live(lmsg_game_state state) {
    return state == LMSG_GAME_RUNNING || state == LMSG_GAME_STOPPED;
}

/* A recorder that is open for reading. It stays the same run's, and stays readable, when the file
 * is renamed, trimmed or pruned. One thread at a time. */
typedef struct lmsg_recorder_file lmsg_recorder_file;

/* Whether a file that starts with these bytes, eight or more, is a recorder of any version. */
bool lmsg_is_recorder(lmsg_slice start);

/* Null on failure, with the path and the cause appended to `error`. */
lmsg_recorder_file *lmsg_recorder_file_open(const char *path, lmsg_buffer *error);
void lmsg_recorder_file_close(lmsg_recorder_file *file); /* null is harmless */

/* The recorder's game, with its state as it is now. Cheap enough to poll. The result lives as long
 * as the file is open. */
const lmsg_game *lmsg_recorder_file_game(lmsg_recorder_file *file);

#endif
