/* Fitting a path into a Unix socket's address. */
#include "system/socket_path.h"

#include "base/allocate.h"

#include <errno.h>
#include <stdio.h>
#include <sys/socket.h>

int lmsg_socket_path(const char *path, struct sockaddr_un *address, lmsg_file *folder) {
    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    *folder = LMSG_NO_FILE;
    const size_t room = sizeof address->sun_path;
    if ((size_t)snprintf(address->sun_path, room, "%s", path) < room) {
        return 0;
    }
#ifdef __linux__
    const char *name = strrchr(path, '/');
    if (name && strlen(name) + sizeof "/proc/self/fd/2147483647" <= room) {
        char *parent = lmsg_slice_copy((lmsg_slice){path, (size_t)(name - path)});
        const int error = parent ? lmsg_file_open(parent, folder) : ENOMEM;
        lmsg_free(parent);
        snprintf(address->sun_path, room, "/proc/self/fd/%d%s", (int)*folder, name);
        return error;
    }
#endif
    return ENAMETOOLONG;
}
