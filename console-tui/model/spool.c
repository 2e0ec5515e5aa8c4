/* The spool's ring, on libuv's synchronous file calls. */
#include "model/spool.h"

#include "base/allocate.h"
#include "system/system.h"

#include <uv.h>

typedef int transfer_function(uv_loop_t *loop, uv_fs_t *request, uv_file file,
                              const uv_buf_t buffers[], unsigned count, int64_t offset,
                              uv_fs_cb callback);

static void close_file(spool *self) {
    if (self->file >= 0) {
        uv_fs_t request;
        uv_fs_close(nullptr, &request, self->file, nullptr);
        uv_fs_req_cleanup(&request);
        self->file = -1;
    }
}

static void move_to_memory(spool *self) {
    close_file(self);
    self->limit = LMSG_MIN(self->limit, (uint64_t)SPOOL_MEMORY_LIMIT);
    self->memory = lmsg_reallocate(nullptr, (size_t)self->limit);
    self->oldest = self->end;
}

void spool_open(spool *self, const char *folder, uint64_t limit) {
    lmsg_buffer pattern = {};
    lmsg_buffer_printf(&pattern, "%s/spool-XXXXXX", folder);
    uv_fs_t created;
    *self = (spool){.limit = limit};
    self->file = uv_fs_mkstemp(nullptr, &created, lmsg_buffer_text(&pattern), nullptr);
    if (self->file >= 0) {
        uv_fs_t removed;
        uv_fs_unlink(nullptr, &removed, created.path, nullptr);
        uv_fs_req_cleanup(&removed);
    } else {
        self->error = self->file;
        move_to_memory(self);
    }
    uv_fs_req_cleanup(&created);
    lmsg_buffer_free(&pattern);
}

void spool_close(spool *self) {
    close_file(self);
    lmsg_free(self->memory);
    self->memory = nullptr;
}

/* Moves bytes to or from the ring. Returns 0 or libuv's error. */
static int transfer(const spool *self, uint64_t position, char *bytes, size_t length, bool write) {
    transfer_function *const call = write ? uv_fs_write : uv_fs_read;
    while (length > 0) {
        const uint64_t offset = position % self->limit;
        size_t count = (size_t)LMSG_MIN((uint64_t)length, self->limit - offset);
        if (self->memory) {
            char *ring = self->memory + offset;
            memcpy(write ? ring : bytes, write ? bytes : ring, count);
        } else {
            uv_fs_t request;
            const uv_buf_t buffer = uv_buf_init(bytes, (unsigned)count);
            const int done =
                call(nullptr, &request, self->file, &buffer, 1, (int64_t)offset, nullptr);
            uv_fs_req_cleanup(&request);
            if (done <= 0) {
                return done < 0 ? done : UV_EIO;
            }
            count = (size_t)done;
        }
        position += count;
        bytes += count;
        length -= count;
    }
    return 0;
}

static int write_at(const spool *self, uint64_t position, lmsg_slice bytes) {
    char *const data = (char *)(uintptr_t)bytes.data; /* libuv's buffers are not const */
    return transfer(self, position, data, bytes.length, true);
}

static void advance(spool *self, size_t length) {
    self->end += length;
    if (self->end - self->oldest > self->limit) {
        self->oldest = self->end - self->limit;
    }
}

/* It leaves no hole, since a ring that a full disk has made smaller must be able to wrap. */
bool spool_reserve(spool *self, size_t length, uint64_t *position) {
    *position = self->end;
    if (self->file >= 0 && self->end < self->limit &&
        lmsg_file_reserve((lmsg_file)uv_get_osfhandle(self->file), self->end,
                          LMSG_MIN(length, self->limit - self->end)) != 0) {
        return false;
    }
    advance(self, length);
    return true;
}

bool spool_fill(const spool *self, uint64_t position, lmsg_slice bytes) {
    return position >= self->oldest && write_at(self, position, bytes) == 0;
}

uint64_t spool_append(spool *self, lmsg_slice bytes) {
    const uint64_t position = self->end;
    int error = write_at(self, position, bytes);
    while (error && self->file >= 0) {
        self->error = error;
        if (position < self->limit && position >= SPOOL_MEMORY_LIMIT) {
            self->limit = position; /* the ring has not wrapped yet, so nothing in it moves */
        } else {
            move_to_memory(self);
        }
        error = write_at(self, position, bytes);
    }
    advance(self, bytes.length);
    if (error) {
        self->oldest = self->end;
    }
    return position;
}

bool spool_read(const spool *self, uint64_t position, char *to, size_t length) {
    return position >= self->oldest && transfer(self, position, to, length, false) == 0;
}
