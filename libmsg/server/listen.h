/* Listening: each platform turns addresses into connections in its own way. */
#ifndef LMSG_SERVER_LISTEN_H
#define LMSG_SERVER_LISTEN_H

#include "server/state.h"
#include "wire/address.h"

/* The first member of a transport's own struct. */
typedef struct lmsg_listener {
    struct lmsg_listener *next;
    void (*step)(struct lmsg_listener *listener);  /* before the connections take their input */
    void (*close)(struct lmsg_listener *listener); /* also removes its files and frees it */
} lmsg_listener;

/* Appends to `bound` the address as a client must give it, with its real port. Null on failure,
 * with the cause in `error`. */
lmsg_listener *lmsg_listen(lmsg_server *server, const lmsg_address *address, lmsg_buffer *bound,
                           lmsg_buffer *error);

/* The same for a fifo: address, on POSIX. */
lmsg_listener *lmsg_listen_on_fifo(lmsg_server *server, lmsg_slice path, lmsg_buffer *bound,
                                   lmsg_buffer *error);

/* The same for a pipe: address, on Windows. */
lmsg_listener *lmsg_listen_on_pipe(lmsg_server *server, const lmsg_address *address,
                                   lmsg_buffer *bound, lmsg_buffer *error);

#endif
