/* The server: everything that libmsg's thread says to other processes, over sockets, pipes and the
 * log file. All calls but lmsg_server_open are made on that thread. */
#ifndef LMSG_SERVER_SERVER_H
#define LMSG_SERVER_SERVER_H

#include "stream/history.h"

#include <uv.h>

typedef struct lmsg_server lmsg_server;

/* Borrowed only during lmsg_server_open. Texts that are not set are null. */
typedef struct lmsg_server_settings {
    const char *name;
    const char *run;
    const char *stem;    /* "FOLDER/NAME.PID", for the token; null if the folder is unusable */
    const char *address; /* the default one; null if the folder is unusable */
    const char *listen;  /* more addresses, comma separated */
    const char *token;
    const char *file;
    uint64_t file_rotate_bytes;
    uint32_t file_rotate_keep;
} lmsg_server_settings;

/* Called in lmsg_start, before the loop runs, so that the game listens once that returns. It
 * reports what it cannot open with lmsg_log_lack and goes on. Null only if memory ran out. */
lmsg_server *lmsg_server_open(uv_loop_t *loop, lmsg_history *history,
                              const lmsg_server_settings *settings);

/* Called after every turn of the loop and every batch of formatting: sends records and replies.
 * Returns true if it could do more at once. */
bool lmsg_server_step(lmsg_server *server);

/* Whether anyone waits for records, so that the rings should be looked at often. */
bool lmsg_server_has_readers(const lmsg_server *server);

/* The game is stopping: take no more clients or requests, and let no socket hold up formatting past
 * the second that stopping may take. */
void lmsg_server_begin_stop(lmsg_server *server);

/* All is formatted: finish sending, say bye, and close every handle. The caller turns the loop and
 * calls lmsg_server_step until lmsg_server_is_closed, and then frees the server. */
void lmsg_server_close(lmsg_server *server, bool says_bye);
bool lmsg_server_is_closed(const lmsg_server *server);
void lmsg_server_free(lmsg_server *server);

#endif
