/* Cuts a stream of bytes into lines of a limited length.
 *
 *     char *room = lmsg_lines_room(&lines, size);
 *     lmsg_lines_add(&lines, read(from, room, size));
 *     while ((status = lmsg_lines_next(&lines, &line)) != LMSG_LINES_NONE) { ... } */
#ifndef LMSG_WIRE_LINES_H
#define LMSG_WIRE_LINES_H

#include "base/buffer.h"

/* Start with only `limit` set. */
typedef struct lmsg_lines {
    size_t limit; /* bytes of a line, without its end */
    lmsg_buffer bytes;
    size_t taken;    /* bytes at the front that were handed out */
    size_t searched; /* bytes after those that hold no line end */
    bool skipping;   /* the rest of a line that is too long is still to come */
} lmsg_lines;

typedef enum lmsg_lines_status {
    LMSG_LINES_NONE,     /* no whole line is waiting */
    LMSG_LINES_LINE,     /* without its LF or CRLF */
    LMSG_LINES_TOO_LONG, /* told once, as soon as it is known, with the line's start; the rest of it
                            is thrown away as it comes */
} lmsg_lines_status;

/* Where up to `size` bytes may be put, or null if memory ran out. Lines that were handed out are
 * valid until this call. */
char *lmsg_lines_room(lmsg_lines *lines, size_t size);
void lmsg_lines_add(lmsg_lines *lines, size_t count);

lmsg_lines_status lmsg_lines_next(lmsg_lines *lines, lmsg_slice *line);

/* The bytes not yet handed out, and a way to take whole lines from their front in bulk. At the end
 * of the stream, and after LMSG_LINES_NONE, they are a last line that has no end. */
lmsg_slice lmsg_lines_waiting(const lmsg_lines *lines);
void lmsg_lines_skip(lmsg_lines *lines, size_t count);

/* Forgets what is waiting and frees the memory. It can then be used again. */
void lmsg_lines_free(lmsg_lines *lines);

#endif
