/* Paths of Unix sockets, which bind and connect take only up to about a hundred bytes. POSIX only.
 */
#ifndef LMSG_SYSTEM_SOCKET_PATH_H
#define LMSG_SYSTEM_SOCKET_PATH_H

#include "system/system.h"

#include <sys/un.h>

/* Fills in an address that leads to `path`. On Linux a long path is reached through its folder,
 * which is then open in *folder: pass that to lmsg_file_close once bind or connect has returned.
 * Returns 0 or an errno value. */
int lmsg_socket_path(const char *path, struct sockaddr_un *address, lmsg_file *folder);

#endif
