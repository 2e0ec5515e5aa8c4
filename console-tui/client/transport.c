/* A stream of bytes to and from a game. libuv's handles and requests outlive the transport, so each
 * is allocated apart, and its `data` points to the transport only while that is open. */
#include "client/transport.h"

#include "base/allocate.h"
#include "base/bounds.h"
#include "client/local.h"

#include <stdio.h>

enum {
    READ_SIZE = 256 * LMSG_KIB,
    BATCH_SIZE = 256 * LMSG_KIB,
};

typedef struct endpoint {
    union {
        uv_handle_t handle;
        uv_stream_t stream;
        uv_pipe_t pipe;
        uv_tcp_t tcp;
        uv_timer_t timer;
    };
    uv_connect_t connecting;
} endpoint;

typedef struct sending {
    uv_write_t request;
    lmsg_buffer bytes;
} sending;

struct transport {
    uv_loop_t *loop;
    transport_settings settings;
    endpoint *main;
    endpoint *fifo_output; /* a FIFO's other half */
    endpoint *fifo_start;  /* the timer that reports a FIFO as connected */
    uv_getaddrinfo_t *resolving;
    struct addrinfo *hosts;
    const struct addrinfo *next_host;
    lmsg_buffer batch; /* gathers while an earlier write waits for room */
};

static void free_endpoint(uv_handle_t *handle) {
    lmsg_free(handle);
}

static void drop_endpoint(endpoint **slot) {
    if (*slot) {
        (*slot)->handle.data = nullptr;
        uv_close(&(*slot)->handle, free_endpoint);
        *slot = nullptr;
    }
}

static int add_endpoint(transport *self, uv_handle_type type, endpoint **slot) {
    endpoint *added = lmsg_allocate(sizeof *added);
    if (!added) {
        return UV_ENOMEM;
    }
    if (type == UV_TCP) {
        uv_tcp_init(self->loop, &added->tcp);
        uv_tcp_nodelay(&added->tcp, 1);
    } else if (type == UV_TIMER) {
        uv_timer_init(self->loop, &added->timer);
    } else {
        uv_pipe_init(self->loop, &added->pipe, 0);
    }
    added->handle.data = self;
    *slot = added;
    return 0;
}

static void give_room(uv_handle_t *handle, [[maybe_unused]] size_t suggested, uv_buf_t *room) {
    const transport *self = handle->data;
    char *start = lmsg_lines_room(self->settings.input, READ_SIZE);
    *room = uv_buf_init(start, start ? READ_SIZE : 0);
}

static void on_read(uv_stream_t *stream, ssize_t count, const uv_buf_t *) {
    const transport *self = stream->data;
    if (count > 0) {
        lmsg_lines_add(self->settings.input, (size_t)count);
        self->settings.on_input(self->settings.user);
    } else if (count < 0) {
        uv_read_stop(stream);
        self->settings.on_end(self->settings.user, (int)count);
    }
}

static void start_reading(transport *self) {
    const int error = uv_read_start(&self->main->stream, give_room, on_read);
    if (error) {
        self->settings.on_end(self->settings.user, error);
    } else {
        self->settings.on_connect(self->settings.user);
    }
}

static void on_connected(uv_connect_t *request, int error);

/* A host may have several addresses, and the game may listen on only one. */
static void try_next_host(transport *self, int error) {
    while (self->next_host) {
        const struct sockaddr *host = self->next_host->ai_addr;
        self->next_host = self->next_host->ai_next;
        drop_endpoint(&self->main);
        error = add_endpoint(self, UV_TCP, &self->main);
        if (!error) {
            error = uv_tcp_connect(&self->main->connecting, &self->main->tcp, host, on_connected);
        }
        if (!error) {
            return;
        }
    }
    self->settings.on_end(self->settings.user, error);
}

static void on_connected(uv_connect_t *request, int error) {
    transport *self = request->handle->data;
    if (self && error) {
        try_next_host(self, error);
    } else if (self) {
        start_reading(self);
    }
}

static void on_resolved(uv_getaddrinfo_t *request, int error, struct addrinfo *hosts) {
    transport *self = request->data;
    lmsg_free(request);
    if (!self) {
        uv_freeaddrinfo(hosts);
        return;
    }
    self->resolving = nullptr;
    self->hosts = hosts;
    self->next_host = hosts;
    try_next_host(self, error);
}

static int open_tcp(transport *self, const char *host, uint16_t port) {
    char service[8];
    snprintf(service, sizeof service, "%u", (unsigned)port);
    uv_getaddrinfo_t *request = lmsg_allocate(sizeof *request);
    if (!request) {
        return UV_ENOMEM;
    }
    request->data = self;
    const struct addrinfo hints = {.ai_socktype = SOCK_STREAM};
    const int error = uv_getaddrinfo(self->loop, request, on_resolved, host, service, &hints);
    if (error) {
        lmsg_free(request);
    } else {
        self->resolving = request;
    }
    return error;
}

static void on_fifo_start(uv_timer_t *timer) {
    start_reading(timer->data);
}

static int open_fifo(transport *self, const char *path) {
    if (add_endpoint(self, UV_NAMED_PIPE, &self->main) ||
        add_endpoint(self, UV_NAMED_PIPE, &self->fifo_output) ||
        add_endpoint(self, UV_TIMER, &self->fifo_start)) {
        return UV_ENOMEM;
    }
    const int error = local_open_fifo(path, &self->main->pipe, &self->fifo_output->pipe);
    return error ? error : uv_timer_start(&self->fifo_start->timer, on_fifo_start, 0, 0);
}

static int open_place(transport *self, const lmsg_address *address, const char *place) {
    if (address->transport == LMSG_TRANSPORT_TCP) {
        return open_tcp(self, place, address->port);
    }
    if (address->transport == LMSG_TRANSPORT_FIFO) {
        return open_fifo(self, place);
    }
    const int error = add_endpoint(self, UV_NAMED_PIPE, &self->main);
    return error ? error
                 : local_connect(address->transport, place, &self->main->pipe,
                                 &self->main->connecting, on_connected);
}

int transport_open(uv_loop_t *loop, const lmsg_address *address, const transport_settings *settings,
                   transport **opened) {
    transport *self = lmsg_allocate(sizeof *self);
    if (!self) {
        return UV_ENOMEM;
    }
    self->loop = loop;
    self->settings = *settings;
    char *place = lmsg_slice_copy(address->place);
    const int error = place ? open_place(self, address, place) : UV_ENOMEM;
    lmsg_free(place);
    if (error) {
        transport_close(self);
    } else {
        *opened = self;
    }
    return error;
}

static uv_stream_t *output_of(const transport *self) {
    return &(self->fifo_output ? self->fifo_output : self->main)->stream;
}

static void free_sending(sending *sent) {
    lmsg_buffer_free(&sent->bytes);
    lmsg_free(sent);
}

static void write_batch(transport *self);

static void on_sent(uv_write_t *request, [[maybe_unused]] int error) {
    transport *self = request->handle->data;
    free_sending((sending *)request);
    if (self && self->batch.length > 0) {
        write_batch(self);
    }
}

static void write_batch(transport *self) {
    sending *sent = self->batch.failed ? nullptr : lmsg_allocate(sizeof *sent);
    if (!sent) {
        lmsg_buffer_free(&self->batch);
        return;
    }
    sent->bytes = self->batch;
    self->batch = (lmsg_buffer){};
    const uv_buf_t span = uv_buf_init(sent->bytes.data, (unsigned)sent->bytes.length);
    if (uv_write(&sent->request, output_of(self), &span, 1, on_sent)) {
        free_sending(sent);
    }
}

void transport_send(transport *self, lmsg_buffer *bytes) {
    if (!bytes->failed) {
        lmsg_buffer_append_slice(&self->batch, lmsg_buffer_slice(bytes));
    }
    lmsg_buffer_free(bytes);
    if (uv_stream_get_write_queue_size(output_of(self)) == 0 || self->batch.length >= BATCH_SIZE) {
        write_batch(self);
    }
}

int transport_peer(const transport *self, struct sockaddr_storage *peer) {
    int size = sizeof *peer;
    return uv_tcp_getpeername(&self->main->tcp, (struct sockaddr *)peer, &size);
}

void transport_close(transport *self) {
    if (!self) {
        return;
    }
    drop_endpoint(&self->main);
    drop_endpoint(&self->fifo_output);
    drop_endpoint(&self->fifo_start);
    if (self->resolving) {
        self->resolving->data = nullptr;
        uv_cancel((uv_req_t *)self->resolving);
    }
    uv_freeaddrinfo(self->hosts);
    lmsg_buffer_free(&self->batch);
    lmsg_free(self);
}
