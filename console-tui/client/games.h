/* Choosing among the games in the runtime folder. */
#ifndef MSGCON_CLIENT_GAMES_H
#define MSGCON_CLIENT_GAMES_H

#include "recovery/games.h"

/* Lists the runtime folder's games and appends its path to `folder`. A folder that does not exist
 * holds none. False, with the cause in `error`, if it is unsafe or cannot be read. */
bool games_list(lmsg_games *games, lmsg_buffer *folder, lmsg_buffer *error);

/* Whether `game` is written as an address rather than as a name or a pid. */
bool games_is_address(const char *game);

/* Whether `game` is null or is a well-formed name, pid or address. If not, says why in `error`. */
bool games_check(const char *game, lmsg_buffer *error);

typedef enum games_dead {
    GAMES_NO_DEAD,
    GAMES_NEWEST_DEAD, /* if no live game fits */
    GAMES_MISSED_DEAD, /* one named by pid, or the first that began at `since_unix_ns` or later */
} games_dead;

typedef struct games_wish {
    const char *game; /* a name, a pid, a game's default address, or null for any */
    games_dead dead;
    int64_t since_unix_ns;
    bool next_run; /* take the first that began at `since_unix_ns` or later, and no other */
} games_wish;

typedef enum games_verdict {
    GAMES_CHOSEN,
    GAMES_NONE,
    GAMES_SEVERAL,
    GAMES_UNREADABLE,
} games_verdict;

/* Copies the game that fits to `chosen`, or appends to `error` where it looked and what it saw. */
games_verdict games_choose(const games_wish *wish, lmsg_game *chosen, lmsg_buffer *error);

/* For `dump`: appends the path of the recorder, if it has one, of the game that `game` (a name, a
 * pid, or null for the only one) names. A live game wins over the newest dead one. False, with the
 * cause in `error`, if none or several fit. */
bool games_find_recorder(const char *game, lmsg_buffer *path, lmsg_buffer *error);

#endif
