/* A game on Windows listens on a named pipe, which leaves no file behind. */
#include "recovery/probe.h"

bool lmsg_socket_is_listening([[maybe_unused]] const char *path) {
    return false;
}
