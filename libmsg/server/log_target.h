/* Where the log goes: a file of the game's own, renamed as it fills up, or a device or pipe. These
 * calls may block. Each returns 0 or an errno value, and one that failed may be tried again. */
#ifndef LMSG_SERVER_LOG_TARGET_H
#define LMSG_SERVER_LOG_TARGET_H

#include "system/system.h"

/* Start with `file` at LMSG_NO_FILE, and the fields above it set. */
typedef struct lmsg_log_target {
    char *path;
    lmsg_buffer header;    /* the line that opens every file */
    uint64_t rotate_bytes; /* 0 for never */
    uint32_t rotate_keep;  /* 0 for all */

    lmsg_file file;
    bool is_regular;
    bool in_line; /* the last write ended inside a line */
    uint64_t size;
    uint64_t last_number; /* the N of the newest PATH.N */
} lmsg_log_target;

/* EAGAIN means a pipe that nobody reads yet. */
int lmsg_log_target_open(lmsg_log_target *target);

/* Gets on with writing `lines`, and takes off what it wrote. Opens the target if need be. */
int lmsg_log_target_write(lmsg_log_target *target, lmsg_slice *lines);

void lmsg_log_target_free(lmsg_log_target *target);

#endif
