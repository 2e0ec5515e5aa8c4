/* Writes a view's lines to a new log file, a slice of time at once. */
#ifndef MSGCON_MODEL_EXPORT_H
#define MSGCON_MODEL_EXPORT_H

#include "model/view.h"

/* A zeroed export is idle. */
typedef struct export_job {
    bool active;
    int file;
    int error; /* libuv's */
    uint64_t line;
    uint64_t end_line;
    uint64_t generation;
    uint64_t written; /* lines */
    lmsg_buffer path;
    lmsg_buffer text;
} export_job;

/* Covers the lines that are stored now. An existing file is never overwritten. `game` is the name
 * for the file's `hello`. False with `error` set if the file cannot be made. */
bool export_start(export_job *self, const view *of, lmsg_slice path, const char *game);

/* False once it is over: `error` then says how. If the view changes, or lines are dropped before
 * they are written, that is UV_ECANCELED. */
bool export_continue(export_job *self, view *of, uint64_t deadline);

void export_free(export_job *self);

#endif
