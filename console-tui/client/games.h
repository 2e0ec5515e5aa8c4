/* Choosing among the games in the runtime folder. To list them all, see protocol/recovery. */
#ifndef MSGCON_CLIENT_GAMES_H
#define MSGCON_CLIENT_GAMES_H

#include "base/buffer.h"

/* For `dump`: appends the path of the recorder of the game that `game` (a name, a pid, or null for
 * the only one) names. A live game wins over the newest dead one. False, with the cause in `error`,
 * if none or several fit. */
bool games_find_recorder(const char *game, lmsg_buffer *path, lmsg_buffer *error);

/* Whether `game` is written as an address rather than as a name or a pid. */
bool games_is_address(const char *game);

#endif
