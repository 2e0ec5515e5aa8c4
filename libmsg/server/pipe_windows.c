/* Listening on a named pipe. libuv's own listener would let in other users and other machines, so
 * libuv gets each instance of the pipe only once a client has connected to it. */
#include "server/listen.h"

#include "base/allocate.h"
#include "base/bounds.h"
#include "log/log.h"
#include "server/connection.h"
#include "system/win32.h"

#include <errno.h>
#include <io.h>

enum {
    RETRY_MS = 100, /* after an instance could not be made */
    BUFFER_SIZE = 256 * LMSG_KIB,
};

typedef struct pipe_listener {
    lmsg_listener base;
    lmsg_server *server;
    lmsg_wide path;
    HANDLE instance; /* the one that waits for a client */
    OVERLAPPED connecting;
    bool pending; /* `connecting` is in the system's hands */
    HANDLE watcher;
} pipe_listener;

static void CALLBACK on_connected(void *, BOOLEAN) {
    lmsg_log_wake();
}

static int add_instance(pipe_listener *listener, DWORD flags) {
    SECURITY_ATTRIBUTES *security = lmsg_owner_only();
    listener->instance =
        security ? CreateNamedPipeW(listener->path.text,
                                    PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | flags,
                                    PIPE_TYPE_BYTE | PIPE_REJECT_REMOTE_CLIENTS,
                                    PIPE_UNLIMITED_INSTANCES, BUFFER_SIZE, BUFFER_SIZE, 0, security)
                 : INVALID_HANDLE_VALUE;
    if (listener->instance == INVALID_HANDLE_VALUE) {
        return lmsg_errno_unless(FALSE);
    }
    listener->pending = !ConnectNamedPipe(listener->instance, &listener->connecting) &&
                        GetLastError() == ERROR_IO_PENDING;
    if (!listener->pending) {
        SetEvent(listener->connecting.hEvent);
    }
    return 0;
}

/* libuv takes a pipe only by way of the C library's descriptor, and never closes numbers 0 to 2,
 * which are free in a program that has no console. */
static int descriptor_of(HANDLE instance) {
    int descriptor = _open_osfhandle((intptr_t)instance, 0);
    int low[3];
    size_t count = 0;
    for (; descriptor >= 0 && descriptor <= 2; descriptor = _dup(descriptor)) {
        low[count++] = descriptor;
    }
    if (descriptor < 0 && count == 0) {
        CloseHandle(instance);
    }
    while (count > 0) {
        _close(low[--count]);
    }
    return descriptor;
}

static void admit(lmsg_server *server, HANDLE instance) {
    const int descriptor = descriptor_of(instance);
    lmsg_endpoint *endpoint =
        descriptor >= 0 ? lmsg_endpoint_create(server->loop, UV_NAMED_PIPE, false) : nullptr;
    if (endpoint && uv_pipe_open((uv_pipe_t *)lmsg_endpoint_stream(endpoint), descriptor) == 0) {
        lmsg_connection_open(server, endpoint, endpoint, LMSG_ADMIT_OWNER);
    } else if (descriptor >= 0) {
        lmsg_endpoint_close(endpoint);
        _close(descriptor);
    }
}

static void step(lmsg_listener *base) {
    pipe_listener *listener = (pipe_listener *)base;
    HANDLE connected = listener->instance;
    if (connected != INVALID_HANDLE_VALUE && listener->pending &&
        !HasOverlappedIoCompleted(&listener->connecting)) {
        return;
    }
    /* The next instance comes first, so that the name is never free for another to take. */
    if (add_instance(listener, 0) != 0) {
        lmsg_server_wake_at(listener->server, listener->server->now_ms + RETRY_MS);
    }
    if (connected != INVALID_HANDLE_VALUE) {
        admit(listener->server, connected);
    }
}

static void close_listener(lmsg_listener *base) {
    pipe_listener *listener = (pipe_listener *)base;
    if (listener->watcher) {
        UnregisterWaitEx(listener->watcher, INVALID_HANDLE_VALUE);
    }
    if (listener->instance != INVALID_HANDLE_VALUE) {
        CancelIoEx(listener->instance, nullptr);
        while (listener->pending && !HasOverlappedIoCompleted(&listener->connecting)) {
            SleepEx(1, TRUE);
        }
        CloseHandle(listener->instance);
    }
    if (listener->connecting.hEvent) {
        CloseHandle(listener->connecting.hEvent);
    }
    lmsg_free(listener);
}

static int start(pipe_listener *listener, lmsg_slice name) {
    lmsg_buffer path = {};
    lmsg_append_pipe_path(&path, name);
    listener->path = lmsg_wide_of(lmsg_buffer_text(&path));
    lmsg_buffer_free(&path);
    listener->connecting.hEvent = CreateEventW(nullptr, FALSE, FALSE, nullptr);
    const int error = lmsg_errno_unless(
        listener->connecting.hEvent &&
        RegisterWaitForSingleObject(&listener->watcher, listener->connecting.hEvent, on_connected,
                                    nullptr, INFINITE, WT_EXECUTEINWAITTHREAD));
    return error ? error : add_instance(listener, FILE_FLAG_FIRST_PIPE_INSTANCE);
}

lmsg_listener *lmsg_listen_on_pipe(lmsg_server *server, const lmsg_address *address,
                                   lmsg_buffer *bound, lmsg_buffer *error) {
    pipe_listener *listener = lmsg_allocate(sizeof *listener);
    if (!listener) {
        lmsg_buffer_append_text(error, strerror(ENOMEM));
        return nullptr;
    }
    listener->base = (lmsg_listener){.step = step, .close = close_listener};
    listener->server = server;
    listener->instance = INVALID_HANDLE_VALUE;
    const int code = start(listener, address->place);
    if (code != 0) {
        lmsg_buffer_append_text(error, code == EACCES ? "the name is taken" : strerror(code));
        close_listener(&listener->base);
        return nullptr;
    }
    lmsg_address_write(bound, address);
    return &listener->base;
}
