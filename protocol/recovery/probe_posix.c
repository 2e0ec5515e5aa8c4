/* Probes a Unix socket by connecting to it. */
#include "recovery/probe.h"

#include "system/socket_path.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_refused(const struct sockaddr_un *address) {
    const int probe = socket(AF_UNIX, SOCK_STREAM, 0);
    if (probe < 0) {
        return false;
    }
    fcntl(probe, F_SETFD, FD_CLOEXEC);
    fcntl(probe, F_SETFL, O_NONBLOCK);
    const bool refused = connect(probe, (const struct sockaddr *)address, sizeof *address) != 0 &&
                         (errno == ECONNREFUSED || errno == ENOENT);
    close(probe);
    return refused;
}

bool lmsg_socket_is_listening(const char *path) {
    struct stat status;
    if (lstat(path, &status) != 0 || !S_ISSOCK(status.st_mode)) {
        return false;
    }
    struct sockaddr_un address;
    lmsg_file folder;
    if (lmsg_socket_path(path, &address, &folder) != 0) {
        return true;
    }
    const bool listening = !is_refused(&address);
    lmsg_file_close(folder);
    return listening;
}
