/* Reads numbers, strictly and in no locale. */
#ifndef LMSG_FORMAT_NUMERAL_H
#define LMSG_FORMAT_NUMERAL_H

#include "base/slice.h"

typedef enum lmsg_reading {
    LMSG_READING_GOOD,
    LMSG_READING_JUNK,
    LMSG_READING_OUT_OF_RANGE,
} lmsg_reading;

/* Each gives a word as format/element.h describes it, for a number of `size` bytes. */
lmsg_reading lmsg_numeral_integer(lmsg_slice text, uint32_t size, bool is_signed, uint64_t *word);

/* Rounds to the nearest. What would become infinite, or 0 without being so, is out of range. */
lmsg_reading lmsg_numeral_real(lmsg_slice text, uint32_t size, uint64_t *word);

#endif
