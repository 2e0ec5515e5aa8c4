/* Finding the token for a TCP connection: LMSG_TOKEN, or else that of the local game that says it
 * listens there. No other listener is ever offered a local game's token. */
#ifndef MSGCON_CLIENT_TOKEN_H
#define MSGCON_CLIENT_TOKEN_H

#include "base/slice.h"

#include <uv.h>

typedef struct token_search token_search;

/* Calls `on_token` once, from the loop, with an empty token if none is known. Null if memory ran
 * out. */
token_search *token_search_open(uv_loop_t *loop, const struct sockaddr_storage *peer,
                                void (*on_token)(void *user, lmsg_slice token), void *user);

/* Also from inside the callback, which never runs after this. Takes null. */
void token_search_close(token_search *self);

#endif
