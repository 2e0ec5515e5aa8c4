/* A link: the byte stream to one client, whatever carries it. Lines come in and bytes go out, and
 * neither ever blocks. libuv's callbacks only note what happened; the server acts in its step. */
#ifndef LMSG_SERVER_LINK_H
#define LMSG_SERVER_LINK_H

#include "system/system.h"
#include "wire/lines.h"

#include <uv.h>

/* A libuv stream that frees itself some time after it is closed. */
typedef struct lmsg_endpoint lmsg_endpoint;

/* A UV_NAMED_PIPE or UV_TCP stream that is yet to be opened, or null. Unless it `half_closes`, the
 * end of its input means that the peer has gone. */
lmsg_endpoint *lmsg_endpoint_create(uv_loop_t *loop, uv_handle_type type, bool half_closes);
uv_stream_t *lmsg_endpoint_stream(lmsg_endpoint *endpoint);

/* Takes over an adopted socket or pipe. Null, having closed it, on failure. */
lmsg_endpoint *lmsg_endpoint_open(uv_loop_t *loop, lmsg_file file);
lmsg_file lmsg_endpoint_file(const lmsg_endpoint *endpoint);
void lmsg_endpoint_close(lmsg_endpoint *endpoint);

typedef struct lmsg_link {
    lmsg_endpoint *input;
    lmsg_endpoint *output; /* null once nobody reads it; what is sent is then thrown away */
    lmsg_lines in;         /* its owner sets the limit */
    lmsg_buffer out;       /* append here, then flush */
    uint64_t received;
    uint64_t handed; /* bytes given to libuv */
    bool reading;
    bool ended; /* no more input will come */
} lmsg_link;

/* The two endpoints may be the same. The link must stay at its address until it is closed. */
void lmsg_link_open(lmsg_link *link, lmsg_endpoint *input, lmsg_endpoint *output);
void lmsg_link_close(lmsg_link *link);

/* While it is off, lines that were taken from `in` stay valid. */
void lmsg_link_set_reading(lmsg_link *link, bool reading);

/* Sends `bytes` after what is in `out`, and copies only what the system does not take at once. */
void lmsg_link_send(lmsg_link *link, lmsg_slice bytes);
void lmsg_link_flush(lmsg_link *link);

/* Whether the system is full, so that flushed bytes are waiting. */
bool lmsg_link_is_busy(const lmsg_link *link);

/* A number that changes whenever the peer takes bytes. Costs a system call. */
uint64_t lmsg_link_progress(const lmsg_link *link);

/* Finds out whether a peer whose input has ended is still reading. No event tells when it stops. */
void lmsg_link_probe(lmsg_link *link);

void lmsg_link_drop_output(lmsg_link *link);

#endif
