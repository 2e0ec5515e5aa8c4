/* The token that a TCP client must present, and the file where a local one finds it. */
#ifndef LMSG_SERVER_TOKEN_H
#define LMSG_SERVER_TOKEN_H

#include "server/state.h"

enum {
    LMSG_TOKEN_LIMIT = 1024
};

/* Chooses the token and writes its file, unless that is done. If no client could know it, returns
 * false with the cause in `error`. */
bool lmsg_token_prepare(lmsg_server *server, const lmsg_server_settings *settings,
                        lmsg_buffer *error);

/* Takes a time that does not depend on how much of it is right. */
bool lmsg_token_matches(const lmsg_server *server, lmsg_slice offered);

/* Removes its file. */
void lmsg_token_remove(lmsg_server *server);

#endif
