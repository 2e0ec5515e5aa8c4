/* The JSON-RPC methods. */
#ifndef LMSG_SERVER_METHODS_H
#define LMSG_SERVER_METHODS_H

#include "server/answers.h"

/* Answers or queues one request. `batch` is null unless it is an item of one. */
void lmsg_method_call(lmsg_connection *connection, lmsg_json value, lmsg_batch *batch);

/* Whether a `hello` request gives the right token. */
bool lmsg_method_has_token(const lmsg_server *server, const lmsg_rpc_message *hello);

#endif
