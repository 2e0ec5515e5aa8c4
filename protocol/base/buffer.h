/* A growable run of bytes. A zeroed buffer is empty and ready. When memory runs out an append does
 * nothing but set `failed`, so a writer checks once, at the end. */
#ifndef LMSG_BASE_BUFFER_H
#define LMSG_BASE_BUFFER_H

#include "base/compiler.h"
#include "base/slice.h"

#include <stdarg.h>

typedef struct lmsg_buffer {
    char *data;
    size_t length;
    size_t capacity;
    bool failed;
    bool is_borrowed; /* `data` is not its own, so growing moves it to the heap */
} lmsg_buffer;

/* An empty buffer that uses the caller's bytes for as long as they suffice. Free it all the same.
 */
static inline lmsg_buffer lmsg_buffer_within(char *bytes, size_t size) {
    return (lmsg_buffer){.data = bytes, .capacity = size, .is_borrowed = true};
}

/* The slow half of lmsg_buffer_reserve. */
char *lmsg_buffer_grow(lmsg_buffer *buffer, size_t room);

/* Returns where `room` more bytes may be written, or null. The writer then adds to `length`. */
static inline char *lmsg_buffer_reserve(lmsg_buffer *buffer, size_t room) {
    if (LMSG_LIKELY(buffer->data && room < buffer->capacity - buffer->length)) {
        return buffer->data + buffer->length;
    }
    return lmsg_buffer_grow(buffer, room);
}

/* Sets the length, given the end of what was written into reserved room. */
static inline void lmsg_buffer_end_at(lmsg_buffer *buffer, const char *end) {
    buffer->length = (size_t)(end - buffer->data);
}

static inline void lmsg_buffer_append(lmsg_buffer *buffer, const void *bytes, size_t length) {
    char *end = lmsg_buffer_reserve(buffer, length);
    if (end && length > 0) {
        memcpy(end, bytes, length);
        buffer->length += length;
    }
}

static inline void lmsg_buffer_append_slice(lmsg_buffer *buffer, lmsg_slice slice) {
    lmsg_buffer_append(buffer, slice.data, slice.length);
}

static inline void lmsg_buffer_append_text(lmsg_buffer *buffer, const char *text) {
    lmsg_buffer_append(buffer, text, strlen(text));
}

static inline void lmsg_buffer_append_char(lmsg_buffer *buffer, char c) {
    lmsg_buffer_append(buffer, &c, 1);
}

static inline lmsg_slice lmsg_buffer_slice(const lmsg_buffer *buffer) {
    return (lmsg_slice){buffer->data ? buffer->data : "", buffer->length};
}

/* Empties it and forgets a failure, but keeps its memory. */
static inline void lmsg_buffer_clear(lmsg_buffer *buffer) {
    buffer->length = 0;
    buffer->failed = false;
}

/* Appends through the C library, whose decimal point follows the thread's locale. */
void lmsg_buffer_printf(lmsg_buffer *buffer, const char *format, ...) LMSG_PRINTF_LIKE(2, 3);
void lmsg_buffer_vprintf(lmsg_buffer *buffer, const char *format, va_list arguments)
    LMSG_PRINTF_LIKE(2, 0);

/* The contents with a terminator after them, valid until the next change. Never null. */
const char *lmsg_buffer_text(lmsg_buffer *buffer);

/* Removes `count` bytes from the front. */
void lmsg_buffer_consume(lmsg_buffer *buffer, size_t count);

/* Leaves it zeroed. */
void lmsg_buffer_free(lmsg_buffer *buffer);

#endif
