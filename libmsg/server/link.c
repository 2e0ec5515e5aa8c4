/* Links, on libuv's streams. At most one write is in flight, and it owns its bytes. */
#include "server/link.h"

#include "base/allocate.h"
#include "base/bounds.h"
#include "platform/platform.h"
#include "server/files.h"

enum {
    READ_SIZE = 32 * LMSG_KIB,
    KEPT_CAPACITY = 128 * LMSG_KIB, /* a buffer that grew past this is freed once it is empty */
    WORTH_A_WRITE = 4 * LMSG_KIB,   /* less is copied, to leave together with a reply */
};

struct lmsg_endpoint {
    union {
        uv_handle_t handle;
        uv_stream_t stream;
        uv_pipe_t pipe;
        uv_tcp_t tcp;
    } uv;
    lmsg_file file;
    bool half_closes;
    lmsg_link *link; /* null once it is closed */
    uv_write_t write;
    lmsg_buffer flight;
};

/* ---- Endpoints ---- */

static void on_closed(uv_handle_t *handle) {
    lmsg_endpoint *endpoint = handle->data;
    lmsg_buffer_free(&endpoint->flight);
    lmsg_free(endpoint);
}

lmsg_endpoint *lmsg_endpoint_create(uv_loop_t *loop, uv_handle_type type, bool half_closes) {
    lmsg_endpoint *endpoint = lmsg_allocate(sizeof *endpoint);
    if (!endpoint) {
        return nullptr;
    }
    /* With a loop's first stream, libuv opens a spare descriptor. */
    const uint32_t guard = lmsg_libuv_guard_begin();
    if (type == UV_TCP) {
        uv_tcp_init(loop, &endpoint->uv.tcp);
    } else {
        uv_pipe_init(loop, &endpoint->uv.pipe, 0);
    }
    lmsg_libuv_guard_end(guard);
    endpoint->uv.handle.data = endpoint;
    endpoint->file = LMSG_NO_FILE;
    endpoint->half_closes = half_closes;
    return endpoint;
}

uv_stream_t *lmsg_endpoint_stream(lmsg_endpoint *endpoint) {
    return &endpoint->uv.stream;
}

lmsg_endpoint *lmsg_endpoint_open(uv_loop_t *loop, lmsg_file file) {
    lmsg_endpoint *endpoint =
        file != LMSG_NO_FILE ? lmsg_endpoint_create(loop, UV_NAMED_PIPE, true) : nullptr;
    if (!endpoint || uv_pipe_open(&endpoint->uv.pipe, (uv_file)file) != 0) {
        lmsg_descriptor_close(file);
        lmsg_endpoint_close(endpoint);
        return nullptr;
    }
    endpoint->file = file;
    return endpoint;
}

lmsg_file lmsg_endpoint_file(const lmsg_endpoint *endpoint) {
    return endpoint->file;
}

void lmsg_endpoint_close(lmsg_endpoint *endpoint) {
    if (endpoint) {
        endpoint->link = nullptr;
        lmsg_descriptor_forget(endpoint->file);
        uv_close(&endpoint->uv.handle, on_closed);
    }
}

void lmsg_link_open(lmsg_link *link, lmsg_endpoint *input, lmsg_endpoint *output) {
    *link = (lmsg_link){.input = input, .output = output};
    input->link = link;
    if (output) {
        output->link = link;
    }
}

void lmsg_link_drop_output(lmsg_link *link) {
    if (link->output != link->input) {
        lmsg_endpoint_close(link->output);
    }
    link->output = nullptr;
}

void lmsg_link_close(lmsg_link *link) {
    lmsg_link_drop_output(link);
    lmsg_endpoint_close(link->input);
    lmsg_lines_free(&link->in);
    lmsg_buffer_free(&link->out);
}

/* ---- Reading ---- */

static void on_room(uv_handle_t *handle, [[maybe_unused]] size_t suggested, uv_buf_t *room) {
    const lmsg_endpoint *endpoint = handle->data;
    *room = uv_buf_init(lmsg_lines_room(&endpoint->link->in, READ_SIZE), READ_SIZE);
}

static void on_read(uv_stream_t *stream, ssize_t count, const uv_buf_t *) {
    lmsg_link *link = ((lmsg_endpoint *)stream->data)->link;
    if (count > 0) {
        lmsg_lines_add(&link->in, (size_t)count);
        link->received += (size_t)count;
    } else if (count == UV_EOF && link->input->half_closes) {
        link->ended = true;
        lmsg_link_probe(link);
    } else if (count < 0) {
        link->ended = true;
        lmsg_link_drop_output(link);
    }
    /* After a full read libuv would go on, however little the server wants. */
    if (link->ended || count == READ_SIZE) {
        lmsg_link_set_reading(link, false);
    }
}

void lmsg_link_set_reading(lmsg_link *link, bool reading) {
    reading = reading && !link->ended;
    if (reading && link->in.bytes.capacity > KEPT_CAPACITY && !link->in.skipping &&
        lmsg_lines_waiting(&link->in).length == 0) {
        lmsg_lines_free(&link->in);
    }
    if (reading == link->reading) {
        return;
    }
    link->reading = reading;
    if (!reading) {
        uv_read_stop(&link->input->uv.stream);
    } else if (uv_read_start(&link->input->uv.stream, on_room, on_read) != 0) {
        link->ended = true;
    }
}

/* ---- Writing ---- */

static void empty(lmsg_buffer *buffer) {
    if (buffer->capacity > KEPT_CAPACITY) {
        lmsg_buffer_free(buffer);
    }
    lmsg_buffer_clear(buffer);
}

static uv_buf_t buffer_of(lmsg_slice bytes) {
    return uv_buf_init((char *)(uintptr_t)bytes.data, (unsigned)bytes.length);
}

/* Returns what the system did not take. */
static lmsg_slice try_write(lmsg_link *link, lmsg_slice bytes) {
    const uv_buf_t buffer = buffer_of(bytes);
    const int written = uv_try_write(&link->output->uv.stream, &buffer, 1);
    if (written == UV_EAGAIN) {
        return bytes;
    }
    if (written < 0) {
        lmsg_link_drop_output(link);
        return LMSG_SLICE("");
    }
    link->handed += (size_t)written;
    return lmsg_slice_after(bytes, (size_t)written);
}

static void on_written(uv_write_t *write, int status) {
    lmsg_endpoint *endpoint = write->handle->data;
    empty(&endpoint->flight);
    if (status != 0 && endpoint->link) {
        lmsg_link_drop_output(endpoint->link);
    }
}

/* Has libuv write `rest`, which is the end of `out`, as the system makes room. */
static void launch(lmsg_link *link, lmsg_slice rest) {
    lmsg_endpoint *endpoint = link->output;
    const lmsg_buffer spare = endpoint->flight;
    endpoint->flight = link->out;
    link->out = spare;
    link->handed += rest.length;
    const uv_buf_t buffer = buffer_of(rest);
    if (uv_write(&endpoint->write, &endpoint->uv.stream, &buffer, 1, on_written) != 0) {
        lmsg_link_drop_output(link);
    }
}

void lmsg_link_flush(lmsg_link *link) {
    if (link->out.failed) {
        /* Something is missing from the stream, and hanging up is the only way left to say so. */
        link->ended = true;
        lmsg_link_drop_output(link);
    }
    if (lmsg_link_is_busy(link)) {
        return;
    }
    if (link->output && link->out.length > 0) {
        const lmsg_slice rest = try_write(link, lmsg_buffer_slice(&link->out));
        if (rest.length > 0) {
            launch(link, rest);
        }
    }
    empty(&link->out);
}

void lmsg_link_send(lmsg_link *link, lmsg_slice bytes) {
    if (bytes.length >= WORTH_A_WRITE) {
        lmsg_link_flush(link);
        if (link->output && !lmsg_link_is_busy(link)) {
            bytes = try_write(link, bytes);
            lmsg_buffer_append_slice(&link->out, bytes);
            lmsg_link_flush(link);
            return;
        }
    }
    lmsg_buffer_append_slice(&link->out, bytes);
    if (link->out.length >= READ_SIZE) {
        lmsg_link_flush(link);
    }
}

bool lmsg_link_is_busy(const lmsg_link *link) {
    return link->output && link->output->flight.length > 0;
}

/* A socket asks for more only once it is nearly empty, which can take a slow reader long. */
uint64_t lmsg_link_progress(const lmsg_link *link) {
    const lmsg_endpoint *output = link->output;
    return link->handed - (output ? uv_stream_get_write_queue_size(&output->uv.stream) +
                                        lmsg_file_untaken(output->file)
                                  : 0);
}

void lmsg_link_probe(lmsg_link *link) {
    if (link->output) {
        try_write(link, LMSG_SLICE(""));
    }
}
