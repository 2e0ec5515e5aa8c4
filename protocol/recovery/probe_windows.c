/* A game on Windows listens on a named pipe, which leaves no file behind. */
#include "recovery/probe.h"

bool lmsg_socket_is_listening(const char *path) {
    (void)path;
    return false;
}
