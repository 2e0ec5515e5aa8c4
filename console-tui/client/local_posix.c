/* Unix sockets and FIFOs. */
#include "client/local.h"

#include "system/socket_path.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

int local_connect(lmsg_transport kind, const char *place, uv_pipe_t *pipe, uv_connect_t *request,
                  uv_connect_cb on_connected) {
    if (kind != LMSG_TRANSPORT_UNIX) {
        return UV_EAFNOSUPPORT;
    }
    struct sockaddr_un address;
    lmsg_file folder = LMSG_NO_FILE;
    const int error = lmsg_socket_path(place, &address, &folder);
    if (error) {
        return uv_translate_sys_error(error);
    }
    uv_pipe_connect(request, pipe, address.sun_path, on_connected);
    lmsg_file_close(folder);
    return 0;
}

static int check_end(int descriptor, int access) {
    struct stat status;
    if (fstat(descriptor, &status) != 0 || !S_ISFIFO(status.st_mode)) {
        return UV_EFTYPE;
    }
    /* Two readers would each get half of the stream. */
    if (access == O_WRONLY && flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        return UV_EBUSY;
    }
    return 0;
}

static int open_end(const char *path, const char *suffix, int access, uv_pipe_t *pipe) {
    lmsg_buffer name = {};
    lmsg_buffer_printf(&name, "%s%s", path, suffix);
    const int descriptor = open(lmsg_buffer_text(&name), access | O_NONBLOCK | O_CLOEXEC);
    const int cause = descriptor < 0 ? errno : 0;
    lmsg_buffer_free(&name);
    if (descriptor < 0) {
        return cause == ENXIO ? UV_ECONNREFUSED : uv_translate_sys_error(cause);
    }
    int error = check_end(descriptor, access);
    error = error ? error : uv_pipe_open(pipe, descriptor);
    if (error) {
        close(descriptor);
    }
    return error;
}

int local_open_fifo(const char *path, uv_pipe_t *input, uv_pipe_t *output) {
    const int error = open_end(path, ".in", O_WRONLY, output);
    return error ? error : open_end(path, ".out", O_RDONLY, input);
}
