/* Takes the program's output: sets the relay's markers aside, passes the rest through, and logs it
 * line by line. */
#ifndef MSGCON_RUN_TRANSCRIPT_H
#define MSGCON_RUN_TRANSCRIPT_H

#include "base/map.h"
#include "files/text_lines.h"
#include "run/passage.h"
#include "run/relay.h"

typedef struct transcript {
    const run_profile *profile;
    relay *relay;
    passage *passage; /* or null */
    text_lines lines;
    lmsg_buffer held; /* the end of an unfinished line, where a marker may be forming */
    lmsg_buffer uncoloured[2];
    lmsg_map channels;
} transcript;

/* It must not move afterwards. Borrows its arguments. */
void transcript_start(transcript *self, const run_profile *profile, relay *commands,
                      passage *through);

void transcript_take(transcript *self, lmsg_slice bytes);

/* Whether it sits on a line that has no end yet, and a way to log that as it stands. */
bool transcript_can_preview(const transcript *self);
void transcript_preview(transcript *self);

/* Logs a last line that has no end, and frees the memory. */
void transcript_end(transcript *self);

#endif
