/* Named pipes. */
#include "client/local.h"

#include "system/win32.h"

int local_connect(lmsg_transport kind, const char *place, uv_pipe_t *pipe, uv_connect_t *request,
                  uv_connect_cb on_connected) {
    if (kind != LMSG_TRANSPORT_PIPE) {
        return UV_EAFNOSUPPORT;
    }
    lmsg_buffer path = {};
    lmsg_append_pipe_path(&path, lmsg_slice_of(place));
    uv_pipe_connect(request, pipe, lmsg_buffer_text(&path), on_connected);
    lmsg_buffer_free(&path);
    return 0;
}

int local_open_fifo([[maybe_unused]] const char *path, uv_pipe_t *, uv_pipe_t *) {
    return UV_EAFNOSUPPORT;
}
