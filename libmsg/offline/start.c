/* Starting and stopping an offline build, in which only commands, variables and the bus run. */
#include "base/allocate.h"
#include "control/lifetime.h"

#include <lmsg.h>
#include <stdatomic.h>

static atomic_bool started;

int lmsg_start(const lmsg_config *config) {
    if (atomic_exchange(&started, true)) {
        return LMSG_ERROR_STATE;
    }
    lmsg_control_start(config ? config->frame_budget_us : 0);
    return 0;
}

void lmsg_stop_crashed(void) {
    lmsg_stop();
}

void lmsg_stop(void) {
    if (atomic_exchange(&started, false)) {
        lmsg_control_stop();
    }
}

void lmsg_set_allocator(void *(*resize)(void *block, size_t old_size, size_t new_size, void *user),
                        void *user) {
    lmsg_allocate_with(resize, user);
}
