/* Listening on Unix and TCP sockets. libuv only says when to accept: its own listener cuts long
 * paths, unlinks a successor's socket, spins when descriptors run out, and may hand out 0 to 2. */
#include "server/listen.h"

#include "base/allocate.h"
#include "base/bounds.h"
#include "log/log.h"
#include "platform/platform.h"
#include "server/connection.h"
#include "server/files.h"
#include "system/socket_path.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    RETRY_MS = 100,   /* after accept has failed for want of descriptors or memory */
    KEEPALIVE_S = 30, /* frees the place of a remote client whose machine has gone */
};

typedef struct socket_listener {
    lmsg_listener base;
    lmsg_server *server;
    uv_poll_t poll;
    int socket;
    char *path; /* null for TCP */
    lmsg_file_identity identity;
    uint64_t retry_ms; /* 0 while it accepts */
    bool said_lack;
} socket_listener;

/* ---- Accepting ---- */

static void set_option(int socket, int level, int name, int value) {
    setsockopt(socket, level, name, &value, sizeof value);
}

static bool peer_is_owner(int socket) {
#ifdef SO_PEERCRED
    struct ucred peer;
    socklen_t size = sizeof peer;
    return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid();
#else
    uid_t user;
    gid_t group;
    return getpeereid(socket, &user, &group) == 0 && user == geteuid();
#endif
}

static lmsg_admission prepare_client(const socket_listener *listener, int client) {
    if (listener->path) {
        /* More room means fewer switches between the game and a reader. */
        set_option(client, SOL_SOCKET, SO_SNDBUF, LMSG_MIB / 2);
        return peer_is_owner(client) ? LMSG_ADMIT_OWNER : LMSG_ADMIT_OTHER_USER;
    }
    set_option(client, IPPROTO_TCP, TCP_NODELAY, 1);
    set_option(client, SOL_SOCKET, SO_KEEPALIVE, 1);
#ifdef TCP_KEEPIDLE
    set_option(client, IPPROTO_TCP, TCP_KEEPIDLE, KEEPALIVE_S);
#endif
    return LMSG_ADMIT_BY_TOKEN;
}

/* One client a turn, so that those that come and go at once are gone before more are counted. */
static void on_client(uv_poll_t *poll, int status, [[maybe_unused]] int events) {
    socket_listener *listener = poll->data;
#ifdef SOCK_CLOEXEC
    const int accepted = accept4(listener->socket, nullptr, nullptr, SOCK_CLOEXEC);
#else
    const int accepted = accept(listener->socket, nullptr, nullptr);
#endif
    if (status != 0 || (accepted < 0 && errno != EAGAIN && errno != ECONNABORTED)) {
        if (!listener->said_lack) {
            lmsg_log_lack("a client has to wait: %s", strerror(errno));
        }
        listener->said_lack = true;
        listener->retry_ms = listener->server->now_ms + RETRY_MS;
        uv_poll_stop(poll);
    }
    const lmsg_file client = lmsg_descriptor_adopt(accepted);
    lmsg_endpoint *endpoint = lmsg_endpoint_open(listener->server->loop, client);
    if (endpoint) {
        lmsg_connection_open(listener->server, endpoint, endpoint,
                             prepare_client(listener, (int)client));
    }
}

static void step(lmsg_listener *base) {
    socket_listener *listener = (socket_listener *)base;
    if (listener->retry_ms != 0 && lmsg_server_is_past(listener->server, listener->retry_ms)) {
        listener->retry_ms = 0;
        uv_poll_start(&listener->poll, UV_READABLE, on_client);
    }
}

/* ---- Binding. Each returns the cause of a failure, or null. ---- */

static int open_socket(int family) {
    const int opened = socket(family, SOCK_STREAM, 0);
    return opened < 0 ? -1 : (int)lmsg_descriptor_adopt(opened);
}

static bool is_stale_socket(const char *path, const struct sockaddr_un *address) {
    struct stat status;
    if (lstat(path, &status) != 0 || !S_ISSOCK(status.st_mode) || status.st_uid != geteuid()) {
        return false;
    }
    const int probe = open_socket(AF_UNIX);
    const bool refused = probe >= 0 && fcntl(probe, F_SETFL, O_NONBLOCK) == 0 &&
                         connect(probe, (const struct sockaddr *)address, sizeof *address) != 0 &&
                         errno == ECONNREFUSED;
    lmsg_descriptor_close(probe);
    return refused;
}

static int bind_path(socket_listener *listener, const struct sockaddr_un *address) {
    listener->socket = open_socket(AF_UNIX);
    if (listener->socket < 0) {
        return errno;
    }
    if (is_stale_socket(listener->path, address)) {
        unlink(listener->path);
    }
    if (bind(listener->socket, (const struct sockaddr *)address, sizeof *address) != 0) {
        return errno;
    }
    listener->identity = lmsg_file_identify(listener->path);
    /* Nobody can connect before listen, so the mode that bind gave it lets nobody in. */
    chmod(listener->path, S_IRUSR | S_IWUSR);
    return 0;
}

static const char *bind_unix(socket_listener *listener, lmsg_slice path, lmsg_buffer *bound) {
    listener->path = lmsg_path_absolute(path, "");
    if (!listener->path) {
        return strerror(ENOMEM);
    }
    struct sockaddr_un address;
    lmsg_file folder;
    int error = lmsg_socket_path(listener->path, &address, &folder);
    error = error ? error : bind_path(listener, &address);
    lmsg_file_close(folder);
    lmsg_address_write(bound,
                       &(lmsg_address){LMSG_TRANSPORT_UNIX, lmsg_slice_of(listener->path), 0});
    return error ? strerror(error) : nullptr;
}

static const char *write_bound_address(int socket, lmsg_buffer *bound) {
    struct sockaddr_storage place;
    socklen_t size = sizeof place;
    char host[NI_MAXHOST];
    char service[NI_MAXSERV];
    uint64_t port;
    if (getsockname(socket, (struct sockaddr *)&place, &size) != 0 ||
        getnameinfo((struct sockaddr *)&place, size, host, sizeof host, service, sizeof service,
                    NI_NUMERICHOST | NI_NUMERICSERV) != 0 ||
        !lmsg_slice_to_u64(lmsg_slice_of(service), &port)) {
        return "cannot tell its port";
    }
    lmsg_address_write(bound,
                       &(lmsg_address){LMSG_TRANSPORT_TCP, lmsg_slice_of(host), (uint16_t)port});
    return nullptr;
}

static const char *bind_tcp(socket_listener *listener, const lmsg_address *address,
                            lmsg_buffer *bound) {
    char host[NI_MAXHOST];
    char service[NI_MAXSERV];
    snprintf(host, sizeof host, "%.*s", LMSG_SLICE_ARGUMENTS(address->place));
    snprintf(service, sizeof service, "%u", (unsigned)address->port);
    const struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    struct addrinfo *places;
    const int lookup = getaddrinfo(host, service, &hints, &places);
    if (lookup != 0) {
        return gai_strerror(lookup);
    }
    int error = EADDRNOTAVAIL;
    for (const struct addrinfo *place = places; place && error != 0; place = place->ai_next) {
        lmsg_descriptor_close(listener->socket);
        listener->socket = open_socket(place->ai_family);
        if (listener->socket < 0) {
            error = errno;
            continue;
        }
        set_option(listener->socket, SOL_SOCKET, SO_REUSEADDR, 1);
        error = bind(listener->socket, place->ai_addr, place->ai_addrlen) == 0 ? 0 : errno;
    }
    freeaddrinfo(places);
    return error ? strerror(error) : write_bound_address(listener->socket, bound);
}

/* ---- Opening and closing ---- */

/* The open socket keeps its file's number from being used again, so it is closed last. */
static void close_socket(socket_listener *listener) {
    if (listener->path && lmsg_file_is(listener->path, listener->identity)) {
        unlink(listener->path);
    }
    lmsg_descriptor_close(listener->socket);
    lmsg_free(listener->path);
}

static void on_poll_closed(uv_handle_t *poll) {
    lmsg_free(poll->data);
}

static void close_listener(lmsg_listener *base) {
    socket_listener *listener = (socket_listener *)base;
    uv_close((uv_handle_t *)&listener->poll, on_poll_closed);
    close_socket(listener);
}

static const char *start(socket_listener *listener, const lmsg_address *address,
                         lmsg_buffer *bound) {
    if (address->transport == LMSG_TRANSPORT_PIPE) {
        return "pipe: is for Windows; use unix: or fifo:";
    }
    const char *fault = address->transport == LMSG_TRANSPORT_UNIX
                            ? bind_unix(listener, address->place, bound)
                            : bind_tcp(listener, address, bound);
    if (fault) {
        return fault;
    }
    if (listen(listener->socket, SOMAXCONN) != 0) {
        return strerror(errno);
    }
    const int error = uv_poll_init(listener->server->loop, &listener->poll, listener->socket);
    if (error != 0) {
        return strerror(-error);
    }
    listener->poll.data = listener;
    uv_poll_start(&listener->poll, UV_READABLE, on_client);
    return nullptr;
}

lmsg_listener *lmsg_listen(lmsg_server *server, const lmsg_address *address, lmsg_buffer *bound,
                           lmsg_buffer *error) {
    if (address->transport == LMSG_TRANSPORT_FIFO) {
        return lmsg_listen_on_fifo(server, address->place, bound, error);
    }
    socket_listener *listener = lmsg_allocate(sizeof *listener);
    if (!listener) {
        lmsg_buffer_append_text(error, strerror(ENOMEM));
        return nullptr;
    }
    *listener = (socket_listener){{nullptr, step, close_listener}, server, .socket = -1};
    const char *fault = start(listener, address, bound);
    if (fault) {
        lmsg_buffer_append_text(error, fault);
        close_socket(listener);
        lmsg_free(listener);
        return nullptr;
    }
    return &listener->base;
}
