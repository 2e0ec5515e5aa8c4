/* Passing the program's output through. */
#include "run/passage.h"

#include "base/allocate.h"
#include "base/bounds.h"
#include "base/buffer.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <unistd.h>

enum {
    BACKLOG_LIMIT = 64 * LMSG_MIB,
    GATHER_MS = 1, /* a pty yields 4 KiB at a time, which is too little to wake a thread for */
};

struct passage {
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    lmsg_buffer backlog;
    bool is_closing;
    int error; /* the thread's, until it is joined */
};

static int write_all(lmsg_slice bytes) {
    while (bytes.length > 0) {
        const ssize_t count = write(STDOUT_FILENO, bytes.data, bytes.length);
        if (count >= 0) {
            bytes = lmsg_slice_after(bytes, (size_t)count);
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){.fd = STDOUT_FILENO, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            return errno;
        }
    }
    return 0;
}

/* Waits for a backlog, and swaps it for an empty buffer. False if none will come. */
static bool take_backlog(passage *self, lmsg_buffer *taken) {
    pthread_mutex_lock(&self->lock);
    while (self->backlog.length == 0 && !self->backlog.failed && !self->is_closing) {
        pthread_cond_wait(&self->changed, &self->lock);
    }
    const lmsg_buffer empty = {.data = taken->data, .capacity = taken->capacity};
    *taken = self->backlog;
    self->backlog = empty;
    pthread_mutex_unlock(&self->lock);
    return taken->length > 0 || taken->failed;
}

static void *pass(void *user) {
    passage *self = user;
    lmsg_buffer taken = {};
    while (take_backlog(self, &taken)) {
        if (self->error == 0) {
            self->error = taken.failed ? ENOMEM : write_all(lmsg_buffer_slice(&taken));
        }
        poll(nullptr, 0, GATHER_MS);
    }
    lmsg_buffer_free(&taken);
    return nullptr;
}

passage *passage_open(void) {
    passage *self = lmsg_allocate(sizeof *self);
    if (self && (pthread_mutex_init(&self->lock, nullptr) != 0 ||
                 pthread_cond_init(&self->changed, nullptr) != 0 ||
                 pthread_create(&self->thread, nullptr, pass, self) != 0)) {
        lmsg_free(self);
        return nullptr;
    }
    return self;
}

void passage_write(passage *self, lmsg_slice bytes) {
    pthread_mutex_lock(&self->lock);
    lmsg_buffer_append_slice(&self->backlog, bytes);
    pthread_cond_signal(&self->changed);
    pthread_mutex_unlock(&self->lock);
}

bool passage_is_full(passage *self) {
    pthread_mutex_lock(&self->lock);
    const bool is_full = self->backlog.length >= BACKLOG_LIMIT;
    pthread_mutex_unlock(&self->lock);
    return is_full;
}

int passage_close(passage *self) {
    pthread_mutex_lock(&self->lock);
    self->is_closing = true;
    pthread_cond_signal(&self->changed);
    pthread_mutex_unlock(&self->lock);
    pthread_join(self->thread, nullptr);
    const int error = self->error;
    pthread_cond_destroy(&self->changed);
    pthread_mutex_destroy(&self->lock);
    lmsg_buffer_free(&self->backlog);
    lmsg_free(self);
    return error;
}
