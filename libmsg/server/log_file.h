/* The log file: a lossless reader whose writes are made on a thread of their own. */
#ifndef LMSG_SERVER_LOG_FILE_H
#define LMSG_SERVER_LOG_FILE_H

#include "server/state.h"

typedef struct lmsg_log_file lmsg_log_file;

/* Null, having said why, if there can be none. */
lmsg_log_file *lmsg_log_file_open(lmsg_server *server, const lmsg_server_settings *settings);

/* Hands new lines to the thread. While the server drains, it returns false once all is written or
 * nothing more can be, and the log file is then gone. */
bool lmsg_log_file_step(lmsg_log_file *log);

#endif
