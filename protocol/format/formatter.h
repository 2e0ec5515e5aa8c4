/* The formatter: turns ring entries into record lines. libmsg's thread and whoever reads a recorder
 * use the same one. It trusts neither definitions nor entries, since both may come from a damaged
 * file. One thread at a time. */
#ifndef LMSG_FORMAT_FORMATTER_H
#define LMSG_FORMAT_FORMATTER_H

#include "base/buffer.h"
#include "recorder/definition.h"
#include "recorder/merge.h"

typedef struct lmsg_formatter lmsg_formatter;

/* Null if memory ran out. */
lmsg_formatter *lmsg_formatter_create(void);
void lmsg_formatter_destroy(lmsg_formatter *formatter);

/* Learns the next site, whose id is the number learnt so far. Copies what it needs. Returns false,
 * having learnt nothing, if memory ran out. */
bool lmsg_formatter_learn(lmsg_formatter *formatter, const lmsg_definition *definition);

void lmsg_formatter_set_timebase(lmsg_formatter *formatter, const lmsg_timebase *timebase);

/* Appends a line of at most LMSG_LINE_LIMIT bytes, LF included, for the run's first entry, and for
 * the next ones while `out` has less than `enough` bytes. Counts *seq up, and returns the bytes of
 * entries taken. An unknown site or a damaged payload gives a record that says so. If memory runs
 * out it sets out->failed, and the last entry taken has no line. */
size_t lmsg_formatter_write(lmsg_formatter *formatter, lmsg_entry_run run, uint64_t *seq,
                            size_t enough, lmsg_buffer *out);

/* Appends the record `Dropped count=N`, or sets out->failed. It needs no site. */
void lmsg_formatter_write_dropped(lmsg_formatter *formatter, uint64_t ticks, uint64_t frame,
                                  uint64_t count, uint64_t seq, lmsg_buffer *out);

#endif
