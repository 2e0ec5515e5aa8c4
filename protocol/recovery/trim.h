/* A trimmed recorder holds a dead game's lines, all formatted, and no sites or rings. */
#ifndef LMSG_RECOVERY_TRIM_H
#define LMSG_RECOVERY_TRIM_H

#include "recovery/recorder_file.h"

/* A crash can leave more in the rings than the history holds. Trimming keeps this much of it. */
enum {
    LMSG_TRIMMED_FIRST_BYTES = LMSG_MIB,
    LMSG_TRIMMED_LAST_BYTES = 14 * LMSG_MIB,
};

static inline bool lmsg_recorder_is_trimmed(const lmsg_recorder_file *file) {
    return file->header.ring_count == 0;
}

/* Writes the trimmed form of a dead game's recorder into an empty file. Returns its size, or 0. */
uint64_t lmsg_recorder_trim(lmsg_recorder_file *file, lmsg_file out);

#endif
