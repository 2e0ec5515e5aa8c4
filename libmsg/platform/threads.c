/* What threads and locks have in common on every system. */
#include "platform/thread.h"

#include "base/allocate.h"

LMSG_THREAD_LOCAL volatile uint32_t lmsg_locks_held;

lmsg_thread *lmsg_thread_start(void (*run)(void *user), void *user) {
    lmsg_thread *thread = lmsg_allocate(sizeof *thread);
    if (!thread) {
        return nullptr;
    }
    *thread = (lmsg_thread){.run = run, .user = user, .holders = 2};
    if (!lmsg_thread_launch(thread)) {
        lmsg_free(thread);
        return nullptr;
    }
    return thread;
}

void lmsg_thread_let_go(lmsg_thread *thread) {
    if (atomic_fetch_sub(&thread->holders, 1) == 1) {
        lmsg_free(thread);
    }
}
