/* Where the console keeps its text: a ring in a nameless file, whose oldest bytes make way for new
 * ones. A full disk makes the ring smaller, and with no usable file it lives in memory. */
#ifndef MSGCON_MODEL_SPOOL_H
#define MSGCON_MODEL_SPOOL_H

#include "base/bounds.h"
#include "base/slice.h"

enum {
    SPOOL_DEFAULT_MIB = 4096,
    SPOOL_MEMORY_LIMIT = 32 * LMSG_MIB,
};

/* Positions count all the bytes ever appended. */
typedef struct spool {
    uint64_t limit;
    uint64_t oldest; /* the first position that can still be read */
    uint64_t end;
    int file;     /* negative if there is none */
    char *memory; /* the ring, if there is no file */
    int error;    /* libuv's code for why the ring is smaller than was asked for, or 0 */
} spool;

/* The file is made in `folder`, and goes when the process does. */
void spool_open(spool *self, const char *folder, uint64_t limit);
void spool_close(spool *self);

/* Returns the position of the bytes, which lies below `oldest` if they could not be kept. */
uint64_t spool_append(spool *self, lmsg_slice bytes);

/* The same in two steps, between which others may append. Either fails if the disk is full. */
bool spool_reserve(spool *self, size_t length, uint64_t *position);
bool spool_fill(const spool *self, uint64_t position, lmsg_slice bytes);

bool spool_read(const spool *self, uint64_t position, char *to, size_t length);

#endif
