/* Telling what a file holds from its first bytes. */
#ifndef MSGCON_FILES_KIND_H
#define MSGCON_FILES_KIND_H

#include "files/reader.h"

typedef struct file_start {
    file_kind kind;    /* unknown if more bytes are needed, or if there is a fault */
    size_t skipped;    /* bytes of a byte order mark */
    const char *fault; /* why it cannot be read */
} file_start;

/* With `is_all` no more bytes will be offered, so it decides. */
file_start file_start_read(lmsg_slice bytes, bool is_all);

#endif
