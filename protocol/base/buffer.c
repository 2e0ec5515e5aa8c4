/* The growable buffer. It always keeps one spare byte, for a terminator. */
#include "base/buffer.h"

#include "base/allocate.h"

#include <stdio.h>

enum {
    SMALLEST_CAPACITY = 64
};

char *lmsg_buffer_grow(lmsg_buffer *buffer, size_t room) {
    char *data = buffer->is_borrowed ? nullptr : buffer->data;
    size_t capacity = buffer->is_borrowed ? 0 : buffer->capacity;
    if (room > SIZE_MAX / 4 ||
        !lmsg_grow(&data, &capacity, LMSG_MAX(buffer->length + room + 1, SMALLEST_CAPACITY), 1)) {
        buffer->failed = true;
        return nullptr;
    }
    if (buffer->is_borrowed) {
        memcpy(data, buffer->data, buffer->capacity);
    }
    *buffer = (lmsg_buffer){data, buffer->length, capacity, buffer->failed, false};
    return data + buffer->length;
}

void lmsg_buffer_vprintf(lmsg_buffer *buffer, const char *format, va_list arguments) {
    size_t room = 0;
    for (char *end; (end = lmsg_buffer_reserve(buffer, room)) != nullptr;) {
        const size_t available = buffer->capacity - buffer->length;
        va_list copy;
        va_copy(copy, arguments);
        const int length = vsnprintf(end, available, format, copy);
        va_end(copy);
        if (length < 0) {
            buffer->failed = true;
            return;
        }
        room = (size_t)length;
        if (room < available) {
            buffer->length += room;
            return;
        }
    }
}

void lmsg_buffer_printf(lmsg_buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    lmsg_buffer_vprintf(buffer, format, arguments);
    va_end(arguments);
}

const char *lmsg_buffer_text(lmsg_buffer *buffer) {
    if (!buffer->data) {
        return "";
    }
    buffer->data[buffer->length] = '\0';
    return buffer->data;
}

void lmsg_buffer_consume(lmsg_buffer *buffer, size_t count) {
    count = LMSG_MIN(count, buffer->length);
    if (count > 0) {
        buffer->length -= count;
        memmove(buffer->data, buffer->data + count, buffer->length);
    }
}

void lmsg_buffer_free(lmsg_buffer *buffer) {
    lmsg_free(buffer->is_borrowed ? nullptr : buffer->data);
    *buffer = (lmsg_buffer){};
}
