/* A stream of bytes to and from a game, over any kind of address. Errors are libuv's. */
#ifndef MSGCON_CLIENT_TRANSPORT_H
#define MSGCON_CLIENT_TRANSPORT_H

#include "wire/address.h"
#include "wire/lines.h"

#include <uv.h>

typedef struct transport transport;

/* Callbacks run only from the loop, and may close the transport. */
typedef struct transport_settings {
    lmsg_lines *input; /* where bytes that arrive are put */
    void (*on_connect)(void *user);
    void (*on_input)(void *user);
    void (*on_end)(void *user, int error); /* UV_EOF if the game hung up */
    void *user;
} transport_settings;

/* Starts to connect. On failure returns the error, and no callback follows. UV_EBUSY means that a
 * FIFO has another client. */
int transport_open(uv_loop_t *loop, const lmsg_address *address, const transport_settings *settings,
                   transport **opened);

/* Once connected. Frees the buffer. A game that has hung up shows as
 * the end of the input, so that what it sent before is still read. */
void transport_send(transport *self, lmsg_buffer *bytes);

/* The address at the other end of a connected TCP transport. */
int transport_peer(const transport *self, struct sockaddr_storage *peer);

/* No callback runs after this. Takes null. */
void transport_close(transport *self);

#endif
