/* Text that the store borrows from the file being opened. Copying a large log into the spool takes
 * longer than indexing it, so the copy waits until the end of the log is on the screen. A checksum
 * tells if the file was overwritten meanwhile. */
#ifndef MSGCON_MODEL_LOAN_H
#define MSGCON_MODEL_LOAN_H

#include "system/system.h"

typedef struct loan {
    lmsg_file file;   /* LMSG_NO_FILE if nothing can be borrowed */
    lmsg_slice block; /* bytes of the file whose lines are being stored, or none */
    uint64_t block_offset;
    bool is_unbroken; /* the open chunk's text so far lies in the file just as it is */
    uint64_t start;   /* and starts there */
} loan;

/* Where a chunk's text lies in the file. */
typedef struct loan_ticket {
    bool is_out; /* false once the spool has the text, or if it always had */
    uint64_t offset;
    uint64_t checksum;
} loan_ticket;

/* Notes a line, without its end, that joins the open chunk after `before` bytes. */
static inline void loan_follow(loan *self, lmsg_slice line, size_t before) {
    const uintptr_t within = (uintptr_t)line.data - (uintptr_t)self->block.data;
    const uint64_t offset = self->block_offset + within;
    if (before == 0) {
        self->is_unbroken = true;
        self->start = offset;
    }
    self->is_unbroken = self->is_unbroken && within < self->block.length &&
                        offset == self->start + before && line.data[line.length] == '\n';
}

/* For the whole text of the lines that were followed. */
loan_ticket loan_take(const loan *self, lmsg_slice text);

/* False if the file no longer has the text. */
bool loan_read(const loan *self, loan_ticket ticket, char *to, size_t length);

void loan_close(loan *self);

#endif
