/* Probes a Unix socket by connecting to it. */
#include "recovery/probe.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

bool lmsg_socket_is_listening(const char *path) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    struct stat status;
    const size_t length = strlen(path);
    if (length >= sizeof address.sun_path || lstat(path, &status) != 0 ||
        !S_ISSOCK(status.st_mode)) {
        return false;
    }
    memcpy(address.sun_path, path, length);

    const int probe = socket(AF_UNIX, SOCK_STREAM, 0);
    if (probe < 0) {
        return true;
    }
    fcntl(probe, F_SETFD, FD_CLOEXEC);
    fcntl(probe, F_SETFL, O_NONBLOCK);
    const bool listening = connect(probe, (const struct sockaddr *)&address, sizeof address) == 0 ||
                           (errno != ECONNREFUSED && errno != ENOENT);
    close(probe);
    return listening;
}
