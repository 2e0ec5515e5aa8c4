/* Printing records to standard output as aligned text, raw lines or JSON, and notices to standard
 * error. Output is gathered into large writes: flush before waiting for more input. */
#ifndef MSGCON_PRINT_PRINT_H
#define MSGCON_PRINT_PRINT_H

#include "filter/filter.h"
#include "print/safe.h"

typedef enum print_style {
    PRINT_TEXT, /* in colour on a terminal, unless NO_COLOR is set or TERM is dumb */
    PRINT_RAW,
    PRINT_JSON,
    PRINT_COUNT, /* no records, only their number in the totals */
} print_style;

typedef struct printer printer;

typedef struct print_totals {
    uint64_t matched; /* records printed or counted, less the Dropped ones that did not match */
    uint64_t lost;    /* lines in gaps, other than those that aged out */
    uint64_t damaged; /* lines that were neither a record nor JSON */
    int error;        /* the errno of the first failed write, after which nothing is printed */
} print_totals;

/* Null if memory ran out. */
printer *printer_create(print_style style);

/* Flushes first. */
void printer_destroy(printer *self);

/* Prints those of a block's whole lines that pass the filter, which may be null. Dropped records
 * always pass, `gap` notifications go to printer_gap, a `hello` names the game to the filter, and
 * other JSON is ignored. This is the fast path: hand it blocks as large as they come. */
void printer_block(printer *self, filter *chosen, lmsg_slice block);

/* The same with no filter, for whole lines that are known to be records. PRINT_RAW writes them out
 * unread, and so does not count them. */
void printer_records(printer *self, lmsg_slice lines);

void printer_record(printer *self, const lmsg_record *record);

/* Says on standard error that the records `from` to `to` are missing. PRINT_RAW also prints the
 * wire's `gap` line. */
void printer_gap(printer *self, uint64_t from, uint64_t to, bool aged_out);

/* Flushes, then writes "msgcon: TEXT" and a line end to standard error, made safe. */
void printer_notice(printer *self, const char *format, ...) LMSG_PRINTF_LIKE(2, 3);

/* False once a write has failed: see the totals' `error`. */
bool printer_flush(printer *self);

print_totals printer_totals(const printer *self);

/* Appends one record as a line of aligned text with no colour, LF included: for quoting it. */
void print_record_text(lmsg_buffer *out, const lmsg_record *record);

#endif
