/* Reading ahead, into a circle of blocks. */
#include "files/ahead.h"

#include "base/allocate.h"
#include "base/bounds.h"

#include <uv.h>

enum {
    BLOCK_SIZE = 256 * LMSG_KIB,
    BLOCK_COUNT = 8,
};

struct file_ahead {
    file_input *input;
    lmsg_slice begun; /* the thread's: what follows the last line end that it has read */
    uv_thread_t thread;
    uv_mutex_t lock;
    uv_cond_t changed;
    size_t filled; /* blocks so far; this and the next two under the lock */
    size_t taken;  /* the last of these is still in use */
    bool is_over;
    size_t lengths[BLOCK_COUNT];
    char blocks[BLOCK_COUNT][BLOCK_SIZE];
};

/* Returns the length of the block's whole lines. */
static size_t fill(file_ahead *self, char *block) {
    size_t count = 0;
    const size_t kept = self->begun.length;
    memmove(block, self->begun.data, kept);
    if (file_input_read(self->input, block + kept, BLOCK_SIZE - kept, true, &count) != 0) {
        count = 0;
    }
    const lmsg_slice bytes = {block, kept + count};
    const size_t length = file_whole_length(bytes);
    self->begun = lmsg_slice_after(bytes, length);
    return length;
}

static void read_ahead(void *user) {
    file_ahead *self = user;
    uv_mutex_lock(&self->lock);
    while (!self->is_over) {
        if (self->filled - self->taken == BLOCK_COUNT - 1) {
            uv_cond_wait(&self->changed, &self->lock);
            continue;
        }
        const size_t index = self->filled % BLOCK_COUNT;
        uv_mutex_unlock(&self->lock);
        self->lengths[index] = fill(self, self->blocks[index]);
        uv_mutex_lock(&self->lock);
        self->is_over |= self->lengths[index] == 0;
        self->filled += !self->is_over;
        if (self->is_over || self->filled - self->taken >= BLOCK_COUNT / 2) {
            uv_cond_signal(&self->changed);
        }
    }
    uv_mutex_unlock(&self->lock);
}

file_ahead *file_ahead_start(file_input *input, lmsg_slice begun) {
    file_ahead *self = begun.length < BLOCK_SIZE ? lmsg_allocate(sizeof *self) : nullptr;
    if (!self) {
        return nullptr;
    }
    self->input = input;
    self->begun = (lmsg_slice){memcpy(self->blocks[0], begun.data, begun.length), begun.length};
    if (uv_mutex_init(&self->lock) != 0 || uv_cond_init(&self->changed) != 0 ||
        uv_thread_create(&self->thread, read_ahead, self) != 0) {
        lmsg_free(self);
        return nullptr;
    }
    return self;
}

/* Each side wakes the other only for half a circle's work, since waking a core is slow. */
lmsg_slice file_ahead_next(file_ahead *self) {
    lmsg_slice lines = LMSG_SLICE("");
    uv_mutex_lock(&self->lock);
    while (self->taken == self->filled && !self->is_over) {
        uv_cond_wait(&self->changed, &self->lock);
    }
    if (self->taken < self->filled) {
        const size_t index = self->taken++ % BLOCK_COUNT;
        lines = (lmsg_slice){self->blocks[index], self->lengths[index]};
    }
    if (self->filled - self->taken < BLOCK_COUNT / 2) {
        uv_cond_signal(&self->changed);
    }
    uv_mutex_unlock(&self->lock);
    return lines;
}

void file_ahead_stop(file_ahead *self, lmsg_buffer *rest) {
    uv_mutex_lock(&self->lock);
    self->is_over = true;
    uv_cond_signal(&self->changed);
    uv_mutex_unlock(&self->lock);
    uv_thread_join(&self->thread);
    lmsg_buffer_append_slice(rest, self->begun);
    uv_cond_destroy(&self->changed);
    uv_mutex_destroy(&self->lock);
    lmsg_free(self);
}
