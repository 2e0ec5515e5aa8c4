/* Input: what a client's lines mean. Each is answered at once or put in the client's queue. */
#ifndef LMSG_SERVER_INPUT_H
#define LMSG_SERVER_INPUT_H

#include "server/connection.h"

bool lmsg_input_is_json(lmsg_slice line);

/* A batch becomes the connection's unread batch, and its line must stay valid while it is. */
void lmsg_input_line(lmsg_connection *connection, lmsg_slice line);
void lmsg_input_next_in_batch(lmsg_connection *connection);

/* Answers with an error, in the form that the line has. */
void lmsg_input_refuse(lmsg_connection *connection, lmsg_slice line, const char *reason);

#endif
