/* The addresses at which a game listens. */
#ifndef LMSG_WIRE_ADDRESS_H
#define LMSG_WIRE_ADDRESS_H

#include "base/buffer.h"

typedef enum lmsg_transport {
    LMSG_TRANSPORT_UNIX, /* unix:PATH */
    LMSG_TRANSPORT_PIPE, /* pipe:NAME, a Windows named pipe */
    LMSG_TRANSPORT_FIFO, /* fifo:PATH; the game reads PATH.in and writes PATH.out */
    LMSG_TRANSPORT_TCP,  /* tcp:PORT, tcp:HOST:PORT or tcp:[IPV6]:PORT */
} lmsg_transport;

typedef struct lmsg_address {
    lmsg_transport transport;
    lmsg_slice place; /* the path, name or host, borrowed; "127.0.0.1" for tcp:PORT */
    uint16_t port;    /* to a game, 0 means any free one */
} lmsg_address;

/* Whether the text starts as an address does, and so is no game's name or pid. */
bool lmsg_address_has_scheme(lmsg_slice text);

/* On failure appends the cause to `error`. */
bool lmsg_address_parse(lmsg_slice text, lmsg_address *address, lmsg_buffer *error);

/* Appends the text that lmsg_address_parse reads. */
void lmsg_address_write(lmsg_buffer *out, const lmsg_address *address);

#endif
