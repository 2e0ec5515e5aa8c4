/* The filter language, for the console, tail, dump, --until, expect and replay: see
 * docs/filters.md. A filter keeps scratch memory, so one thread uses it at a time. A null filter
 * matches everything, in every call here. */
#ifndef MSGCON_FILTER_FILTER_H
#define MSGCON_FILTER_FILTER_H

#include "base/buffer.h"
#include "wire/record.h"

typedef struct filter filter;

typedef struct filter_error {
    size_t offset; /* in bytes from the start of the filter's text */
    size_t column; /* the same place in characters, from 1 */
    char message[256];
} filter_error;

/* Copies the text. An empty one matches everything. Null, with the cause, if it is not a filter. */
filter *filter_parse(lmsg_slice text, filter_error *error);
void filter_destroy(filter *self);

/* Appends "bad filter at column N: CAUSE", then the filter, then a caret under that column: three
 * lines with no end after the last. It quotes the user's text, so print it as any other. */
void filter_error_append(const filter_error *error, lmsg_slice text, lmsg_buffer *out);

/* Also demands this level or a higher one, as `-l` does. Not for a null filter. */
void filter_set_level(filter *self, uint8_t level);

/* Names the game that the next records come from, for `game:` terms. It borrows the name, and is
 * cheap enough to call for each record. */
void filter_set_game(filter *self, lmsg_slice name);

/* Learns the fields' declared types from the JSON text of a game's `describe` result, so that
 * floats compare at their declared width. Without it the width is told from each value's text. */
void filter_declare(filter *self, lmsg_slice describe);

/* As filter_declare, and refuses a type, field or enum value that the game does not have. For
 * --until, expect and forbid, where a typing mistake would otherwise just never match. */
bool filter_check(filter *self, lmsg_slice describe, filter_error *error);

/* Whether the filter names a channel that `describe` lacks but nearly has; `doubt` then says which.
 * That is no error, since the game may yet log on it. */
bool filter_doubt(const filter *self, lmsg_slice describe, filter_error *doubt);

/* Just the filter's verdict: Command and Dropped records are like any other. */
bool filter_matches(filter *self, const lmsg_record *record);

/* How often a pattern backtracked past PCRE2's limits, and so was taken not to match. */
uint64_t filter_undecided(const filter *self);

/* ---- Many lines at once ---------------------------------------------------------------------- */

typedef enum filter_found {
    FILTER_END,     /* the block is used up */
    FILTER_MATCH,   /* a record that matches */
    FILTER_DROPPED, /* a Dropped record that does not match, but must be shown */
    FILTER_OTHER,   /* a line that is no record; only `record->line` is set */
} filter_found;

/* Takes lines off a block of whole lines, up to and including the next one of interest. It leaps
 * over lines that cannot match without parsing them, at several GB/s. A line that starts with `{`
 * is always reported; any other that is no record may be leapt over. */
filter_found filter_next(filter *self, lmsg_slice *block, lmsg_record *record);

/* ---- For an index ---------------------------------------------------------------------------- */

enum {
    FILTER_NEEDS_LEVEL = 1 << 0,
    FILTER_NEEDS_CHANNEL = 1 << 1,
    FILTER_NEEDS_TYPE = 1 << 2,
    FILTER_NEEDS_GAME = 1 << 3,
    FILTER_NEEDS_THREAD = 1 << 4,
    FILTER_NEEDS_SOURCE = 1 << 5,
    FILTER_NEEDS_SEQ = 1 << 6,
    FILTER_NEEDS_FRAME = 1 << 7,
    FILTER_NEEDS_BODY = 1 << 8, /* words, patterns and fields */
};

/* The parts of a record that the filter looks at: FILTER_NEEDS_ bits. */
uint32_t filter_needs(const filter *self);

typedef enum filter_verdict {
    FILTER_NO,
    FILTER_MAYBE,
    FILTER_YES,
} filter_verdict;

/* The verdict on all records that share the parts named in `known`; the rest of `record` is not
 * read. Ask once for each level, channel and type, and read only the lines that get a MAYBE. */
filter_verdict filter_judge(filter *self, const lmsg_record *record, uint32_t known);

/* ---- Highlights ------------------------------------------------------------------------------ */

/* What words and patterns see: a log's unescaped text, or `TYPE BODY`. It lies in the record's line
 * or in `scratch`, which is cleared first. */
lmsg_slice filter_text_of(const lmsg_record *record, lmsg_buffer *scratch);

typedef struct filter_span {
    size_t start;
    size_t end;
} filter_span;

/* Where the filter's words and patterns, other than negated ones, occur in any text: in order, not
 * overlapping, never empty. Returns how many it stored. */
size_t filter_spans(filter *self, lmsg_slice text, filter_span *spans, size_t capacity);

#endif
