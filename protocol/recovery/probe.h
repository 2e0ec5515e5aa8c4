/* Tells a game's socket from one that a dead game left behind. */
#ifndef LMSG_RECOVERY_PROBE_H
#define LMSG_RECOVERY_PROBE_H

/* Never waits. When it cannot tell, it says yes, so that nothing in use is removed. */
bool lmsg_socket_is_listening(const char *path);

#endif
