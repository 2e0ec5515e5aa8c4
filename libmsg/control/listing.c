/* Lines up the columns of a listing. A zero byte ends each cell but the last of a row. */
#include "control/listing.h"

enum {
    COLUMN_LIMIT = 4,
    WIDEST_COLUMN = 40, /* a wider cell pushes only its own row along */
    GAP = 2,
};

void lmsg_listing_end_cell(lmsg_listing *listing) {
    lmsg_buffer_append_char(&listing->cells, '\0');
}

void lmsg_listing_add(lmsg_listing *listing, const char *text) {
    lmsg_buffer_append_text(&listing->cells, text);
    lmsg_listing_end_cell(listing);
}

void lmsg_listing_end_row(lmsg_listing *listing, const char *text) {
    lmsg_buffer_append(&listing->cells, text, strcspn(text, "\n"));
    lmsg_buffer_append_char(&listing->cells, '\n');
}

static void measure_row(lmsg_slice row, size_t *widths) {
    for (size_t column = 0; column < COLUMN_LIMIT; column++) {
        const size_t width = lmsg_slice_split(&row, '\0').length;
        if (width <= WIDEST_COLUMN) {
            widths[column] = LMSG_MAX(widths[column], width);
        }
    }
}

static void write_row(lmsg_slice row, const size_t *widths, lmsg_buffer *out) {
    size_t padding = 0;
    for (size_t column = 0; column < COLUMN_LIMIT; column++) {
        const lmsg_slice cell = lmsg_slice_split(&row, '\0');
        for (; cell.length > 0 && padding > 0; padding--) {
            lmsg_buffer_append_char(out, ' ');
        }
        lmsg_buffer_append_slice(out, cell);
        if (widths[column] > 0 || cell.length > 0) {
            padding += widths[column] - LMSG_MIN(cell.length, widths[column]) + GAP;
        }
    }
    lmsg_buffer_append_char(out, '\n');
}

void lmsg_listing_finish(lmsg_listing *listing, lmsg_buffer *out) {
    size_t widths[COLUMN_LIMIT] = {};
    for (lmsg_slice rest = lmsg_buffer_slice(&listing->cells); rest.length > 0;) {
        measure_row(lmsg_slice_split(&rest, '\n'), widths);
    }
    for (lmsg_slice rest = lmsg_buffer_slice(&listing->cells); rest.length > 0;) {
        write_row(lmsg_slice_split(&rest, '\n'), widths, out);
    }
    out->failed |= listing->cells.failed;
    lmsg_buffer_free(&listing->cells);
}
