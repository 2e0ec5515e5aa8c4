/* Borrowed text. */
#include "model/loan.h"

#include "base/map.h"

loan_ticket loan_take(const loan *self, lmsg_slice text) {
    return self->is_unbroken && self->file != LMSG_NO_FILE
               ? (loan_ticket){true, self->start, lmsg_hash(text)}
               : (loan_ticket){};
}

bool loan_read(const loan *self, loan_ticket ticket, char *to, size_t length) {
    return lmsg_file_read(self->file, ticket.offset, to, length) == 0 &&
           lmsg_hash((lmsg_slice){to, length}) == ticket.checksum;
}

void loan_close(loan *self) {
    lmsg_file_close(self->file);
    self->file = LMSG_NO_FILE;
}
