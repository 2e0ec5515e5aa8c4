/* The calling thread as a writer of entries: its ring, its name, and whether it may wait. */
#ifndef LMSG_LOG_WRITER_H
#define LMSG_LOG_WRITER_H

#include "log/entry.h"

typedef struct lmsg_writer {
    lmsg_ring *ring; /* null if it has none */
    bool realtime;
    bool internal; /* one of libmsg's own threads, which must never wait for the formatter */
} lmsg_writer;

extern LMSG_THREAD_LOCAL lmsg_writer lmsg_this_writer;

/* Gives the calling thread's ring back, or in a forked child just forgets it. */
void lmsg_writer_leave(void);

#endif
