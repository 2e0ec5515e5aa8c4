/* Opening the two named pipes of a fifo: address. */
#ifndef MSGCON_CLIENT_FIFO_H
#define MSGCON_CLIENT_FIFO_H

#include <uv.h>

/* Opens PATH.out into `input` and PATH.in into `output`, which are initialised and unused. Returns
 * 0 or a libuv error: UV_ECONNREFUSED if no game reads there, UV_EBUSY if another msgcon does. */
int fifo_open(const char *path, uv_pipe_t *input, uv_pipe_t *output);

#endif
