/* Turns what a program wrote for a terminal into clean lines. Escape sequences and bells go, a
 * backspace takes back a character, and text after a carriage return replaces the line so far, so a
 * progress bar leaves its last state. A line past the message limit is cut, with its lost length.
 */
#ifndef MSGCON_FILES_TEXT_LINES_H
#define MSGCON_FILES_TEXT_LINES_H

#include "base/buffer.h"

typedef enum text_lines_state {
    TEXT_LINES_GROUND,
    TEXT_LINES_ESCAPE,
    TEXT_LINES_SEQUENCE, /* ESC [ ... */
    TEXT_LINES_STRING,   /* ESC ] ... and the like */
} text_lines_state;

/* Start with only the first two fields set. */
typedef struct text_lines {
    void (*on_line)(lmsg_slice line, void *user); /* the line is valid for the call */
    void *user;

    lmsg_buffer line;
    uint64_t cut; /* bytes of the line that did not fit */
    text_lines_state state;
    bool returned;  /* a carriage return came, and no text since */
    bool previewed; /* the line so far has been handed out... */
    bool changed;   /* ...and is no longer what it was then */
} text_lines;

/* The bytes may end anywhere. */
void text_lines_feed(text_lines *self, lmsg_slice bytes);

/* Whether there is an unfinished line that has not been handed out yet. */
bool text_lines_can_preview(const text_lines *self);

/* Hands that line out as it stands, for a prompt or a program that hangs. If it changes it is
 * handed out once more, whole, when it ends. */
void text_lines_preview(text_lines *self);

/* Hands out a last line that has no end, and frees the memory. */
void text_lines_end(text_lines *self);

#endif
