/* Lines up the columns of a listing. */
#ifndef LMSG_CONTROL_LISTING_H
#define LMSG_CONTROL_LISTING_H

#include "base/buffer.h"

/* Start with a zeroed one. Append a cell's text to `cells`, then end the cell or its row. */
typedef struct lmsg_listing {
    lmsg_buffer cells;
} lmsg_listing;

void lmsg_listing_end_cell(lmsg_listing *listing);

/* Both at once. */
void lmsg_listing_add(lmsg_listing *listing, const char *text);

/* Adds the first line of `text` as the last cell. */
void lmsg_listing_end_row(lmsg_listing *listing, const char *text);

/* Appends the rows to `out`, and frees the listing. */
void lmsg_listing_finish(lmsg_listing *listing, lmsg_buffer *out);

#endif
