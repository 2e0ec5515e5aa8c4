/* Listening on Windows: TCP here, through libuv, and named pipes in pipe_windows.c. */
#include "server/listen.h"

#include "base/allocate.h"
#include "server/connection.h"

#include <stdio.h>

enum {
    KEEPALIVE_S = 30
}; /* frees the place of a remote client whose machine has gone */

typedef struct tcp_listener {
    lmsg_listener base;
    lmsg_server *server;
    uv_tcp_t tcp;
    uint32_t waiting; /* clients that libuv holds for us */
} tcp_listener;

static void on_client(uv_stream_t *stream, int status) {
    ((tcp_listener *)stream->data)->waiting += status == 0;
}

static void step(lmsg_listener *base) {
    tcp_listener *listener = (tcp_listener *)base;
    for (lmsg_endpoint *endpoint;
         listener->waiting > 0 &&
         (endpoint = lmsg_endpoint_create(listener->server->loop, UV_TCP, true)) != nullptr;
         listener->waiting--) {
        uv_stream_t *client = lmsg_endpoint_stream(endpoint);
        if (uv_accept((uv_stream_t *)&listener->tcp, client) != 0) {
            lmsg_endpoint_close(endpoint);
            continue;
        }
        uv_tcp_nodelay((uv_tcp_t *)client, 1);
        uv_tcp_keepalive((uv_tcp_t *)client, 1, KEEPALIVE_S);
        lmsg_connection_open(listener->server, endpoint, endpoint, LMSG_ADMIT_BY_TOKEN);
    }
}

static void on_closed(uv_handle_t *tcp) {
    lmsg_free(tcp->data);
}

static void close_listener(lmsg_listener *base) {
    uv_close((uv_handle_t *)&((tcp_listener *)base)->tcp, on_closed);
}

static int write_bound_address(const uv_tcp_t *tcp, lmsg_buffer *bound) {
    struct sockaddr_storage place;
    int size = sizeof place;
    char host[NI_MAXHOST];
    int error = uv_tcp_getsockname(tcp, (struct sockaddr *)&place, &size);
    error = error ? error : uv_ip_name((struct sockaddr *)&place, host, sizeof host);
    if (error == 0) {
        /* Both families keep the port at the same place. */
        const uint16_t port = ntohs(((const struct sockaddr_in *)&place)->sin_port);
        lmsg_address_write(bound, &(lmsg_address){LMSG_TRANSPORT_TCP, lmsg_slice_of(host), port});
    }
    return error;
}

static int start(tcp_listener *listener, const lmsg_address *address, lmsg_buffer *bound) {
    char host[NI_MAXHOST];
    char service[NI_MAXSERV];
    snprintf(host, sizeof host, "%.*s", LMSG_SLICE_ARGUMENTS(address->place));
    snprintf(service, sizeof service, "%u", (unsigned)address->port);
    uv_getaddrinfo_t lookup;
    int error = uv_getaddrinfo(listener->server->loop, &lookup, nullptr, host, service,
                               &(struct addrinfo){.ai_socktype = SOCK_STREAM});
    if (error != 0) {
        return error;
    }
    error = uv_tcp_bind(&listener->tcp, lookup.addrinfo->ai_addr, 0);
    uv_freeaddrinfo(lookup.addrinfo);
    error = error ? error : uv_listen((uv_stream_t *)&listener->tcp, SOMAXCONN, on_client);
    return error ? error : write_bound_address(&listener->tcp, bound);
}

lmsg_listener *lmsg_listen(lmsg_server *server, const lmsg_address *address, lmsg_buffer *bound,
                           lmsg_buffer *error) {
    if (address->transport == LMSG_TRANSPORT_PIPE) {
        return lmsg_listen_on_pipe(server, address, bound, error);
    }
    if (address->transport != LMSG_TRANSPORT_TCP) {
        lmsg_buffer_append_text(error, "unix: and fifo: are for POSIX; use pipe:");
        return nullptr;
    }
    tcp_listener *listener = lmsg_allocate(sizeof *listener);
    if (!listener) {
        lmsg_buffer_append_text(error, uv_strerror(UV_ENOMEM));
        return nullptr;
    }
    *listener = (tcp_listener){.base = {.step = step, .close = close_listener}, .server = server};
    uv_tcp_init(server->loop, &listener->tcp);
    listener->tcp.data = listener;
    const int code = start(listener, address, bound);
    if (code != 0) {
        lmsg_buffer_append_text(error, uv_strerror(code));
        close_listener(&listener->base);
        return nullptr;
    }
    return &listener->base;
}
