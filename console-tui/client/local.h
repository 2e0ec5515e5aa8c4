/* The local kinds of address, which each system opens in its own way. Each call takes pipes that
 * are initialised and unused, and returns 0 or a libuv error. */
#ifndef MSGCON_CLIENT_LOCAL_H
#define MSGCON_CLIENT_LOCAL_H

#include "wire/address.h"

#include <uv.h>

/* Starts to connect to the path of a unix: address or the name of a pipe: one. */
int local_connect(lmsg_transport kind, const char *place, uv_pipe_t *pipe, uv_connect_t *request,
                  uv_connect_cb on_connected);

/* Opens PATH.out into `input` and PATH.in into `output`. UV_ECONNREFUSED if no game reads there,
 * and UV_EBUSY if another msgcon does. */
int local_open_fifo(const char *path, uv_pipe_t *input, uv_pipe_t *output);

#endif
