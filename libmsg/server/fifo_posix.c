/* The fifo: transport. PATH.in is always read, whether or not anyone reads the replies. No event
 * tells when PATH.out gets or loses its reader, so that is looked at every so often, and whenever
 * input has come. Once it has a reader, a new pipe takes its name: the next reader then finds
 * nothing left over, and waits its turn instead of taking half of the stream. */
#include "server/listen.h"

#include "base/allocate.h"
#include "platform/platform.h"
#include "server/connection.h"
#include "server/files.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    LOOK_MS = 50
};

typedef struct fifo {
    char *path;
    lmsg_file_identity identity;
} fifo;

typedef struct fifo_listener {
    lmsg_listener base;
    lmsg_server *server;
    fifo in, out, next_out;
    lmsg_file input; /* also open for writing, so that it does not end with each `echo` */
    lmsg_connection *connection;
    uint64_t received; /* by the connection, at the last look */
    uint64_t look_ms;
} fifo_listener;

static bool is_private_pipe(const struct stat *status) {
    return S_ISFIFO(status->st_mode) && status->st_uid == geteuid() &&
           (status->st_mode & (S_IRWXG | S_IRWXO)) == 0;
}

/* Makes the pipe, or keeps one that is fit: someone may be waiting on it already. */
static int make(fifo *pipe) {
    struct stat status;
    if (lstat(pipe->path, &status) == 0 && !is_private_pipe(&status) && S_ISFIFO(status.st_mode) &&
        status.st_uid == geteuid()) {
        unlink(pipe->path);
    }
    if (mkfifo(pipe->path, S_IRUSR | S_IWUSR) != 0 && errno != EEXIST) {
        return errno;
    }
    if (lstat(pipe->path, &status) != 0 || !is_private_pipe(&status)) {
        return EEXIST;
    }
    pipe->identity = lmsg_file_identify(pipe->path);
    return 0;
}

static lmsg_file open_pipe(const fifo *pipe, int access) {
    const int opened = open(pipe->path, access | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC);
    struct stat status;
    if (opened >= 0 && (fstat(opened, &status) != 0 || !is_private_pipe(&status))) {
        close(opened);
        errno = EEXIST;
        return LMSG_NO_FILE;
    }
    return lmsg_descriptor_adopt(opened);
}

static lmsg_file take_reader(fifo_listener *listener) {
    const lmsg_file output = lmsg_file_is(listener->out.path, listener->out.identity)
                                 ? open_pipe(&listener->out, O_WRONLY)
                                 : LMSG_NO_FILE;
    if (output != LMSG_NO_FILE && make(&listener->next_out) == 0 &&
        rename(listener->next_out.path, listener->out.path) == 0) {
        listener->out.identity = listener->next_out.identity;
    }
    return output;
}

/* Starts a client's turn. Input that has not been acted on is taken to be its own. */
static void reconnect(fifo_listener *listener, lmsg_file output) {
    uv_loop_t *loop = listener->server->loop;
    lmsg_endpoint *writing = lmsg_endpoint_open(loop, output);
    lmsg_endpoint *reading =
        lmsg_endpoint_open(loop, lmsg_descriptor_adopt(dup((int)listener->input)));
    if (!reading) {
        lmsg_endpoint_close(writing);
        return;
    }
    lmsg_connection *next =
        lmsg_connection_open(listener->server, reading, writing, LMSG_ADMIT_PIPE);
    if (next && listener->connection) {
        next->link.in = listener->connection->link.in;
        listener->connection->link.in = (lmsg_lines){};
        lmsg_connection_close(listener->connection);
    }
    if (next) {
        listener->connection = next;
        next->watcher = &listener->connection;
    }
}

static void notice_leaving(lmsg_link *link, bool has_new_input) {
    struct pollfd output = {.fd = (int)lmsg_endpoint_file(link->output), .events = POLLOUT};
    if (poll(&output, 1, 0) == 1 && (output.revents & (POLLERR | POLLHUP))) {
        lmsg_link_drop_output(link);
        if (link->reading && !has_new_input) {
            /* Half a line that the client left must not join the next client's first. */
            lmsg_lines_free(&link->in);
        }
    }
}

static void step(lmsg_listener *base) {
    fifo_listener *listener = (fifo_listener *)base;
    lmsg_connection *connection = listener->connection;
    const bool has_new_input = connection && connection->link.received != listener->received;
    if (!has_new_input && !lmsg_server_is_past(listener->server, listener->look_ms)) {
        return;
    }
    if (connection && connection->link.output) {
        notice_leaving(&connection->link, has_new_input);
    }
    if (!connection || (!connection->link.output && !connection->unread_batch)) {
        const lmsg_file output = take_reader(listener);
        if (!connection || output != LMSG_NO_FILE) {
            reconnect(listener, output);
        }
    }
    listener->received = listener->connection ? listener->connection->link.received : 0;
    listener->look_ms = listener->server->now_ms + LOOK_MS;
    lmsg_server_wake_at(listener->server, listener->look_ms);
}

static void remove_pipe(const fifo *pipe) {
    if (lmsg_file_is(pipe->path, pipe->identity)) {
        unlink(pipe->path);
    }
    lmsg_free(pipe->path);
}

static void close_listener(lmsg_listener *base) {
    fifo_listener *listener = (fifo_listener *)base;
    if (listener->input != LMSG_NO_FILE) {
        /* A reader that came since the last look still gets the run. One that is waiting its turn
         * gets an end, rather than waiting for ever. */
        listener->look_ms = 0;
        step(base);
        lmsg_descriptor_close(take_reader(listener));
    }
    if (listener->connection) {
        listener->connection->watcher = nullptr;
    }
    remove_pipe(&listener->in);
    remove_pipe(&listener->out);
    remove_pipe(&listener->next_out);
    lmsg_descriptor_close(listener->input);
    lmsg_free(listener);
}

static int start(fifo_listener *listener) {
    if (!listener->in.path || !listener->out.path || !listener->next_out.path) {
        return ENOMEM;
    }
    /* Opening it to write works only while another game reads it. */
    const lmsg_file taken = open_pipe(&listener->in, O_WRONLY);
    if (taken != LMSG_NO_FILE) {
        lmsg_descriptor_close(taken);
        return EADDRINUSE;
    }
    int error = make(&listener->in);
    error = error ? error : make(&listener->out);
    if (error == 0 && (listener->input = open_pipe(&listener->in, O_RDWR)) == LMSG_NO_FILE) {
        return errno;
    }
    return error;
}

lmsg_listener *lmsg_listen_on_fifo(lmsg_server *server, lmsg_slice path, lmsg_buffer *bound,
                                   lmsg_buffer *error) {
    fifo_listener *listener = lmsg_allocate(sizeof *listener);
    if (!listener) {
        lmsg_buffer_append_text(error, strerror(ENOMEM));
        return nullptr;
    }
    *listener = (fifo_listener){.base = {nullptr, step, close_listener},
                                .server = server,
                                .in.path = lmsg_path_absolute(path, ".in"),
                                .out.path = lmsg_path_absolute(path, ".out"),
                                .next_out.path = lmsg_path_absolute(path, ".out.next"),
                                .input = LMSG_NO_FILE};
    const int code = start(listener);
    if (code != 0) {
        lmsg_buffer_append_text(error, strerror(code));
        close_listener(&listener->base);
        return nullptr;
    }
    const lmsg_slice stem = {listener->in.path, strlen(listener->in.path) - strlen(".in")};
    lmsg_address_write(bound, &(lmsg_address){LMSG_TRANSPORT_FIFO, stem, 0});
    return &listener->base;
}
