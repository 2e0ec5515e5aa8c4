/* What the game's thread does at the end of a frame, and what starting and stopping mean to it. */
#include "control/builtins.h"
#include "control/bus.h"
#include "control/frames.h"
#include "control/lifetime.h"
#include "control/queries.h"
#include "control/queue.h"
#include "control/runs.h"
#include "control/schedule.h"

enum {
    DEFAULT_BUDGET_US = 2000
};

/* Relaxed: it publishes nothing but itself. */
static _Atomic uint32_t budget_us = DEFAULT_BUDGET_US;
static bool game_supplies_ticks;

static void serve(bool only_due) {
    lmsg_bus_deliver();
    lmsg_runs_resume();
    if (atomic_load_explicit(&lmsg_queues.unfinished, memory_order_relaxed) == 0) {
        return;
    }
    if (only_due) {
        lmsg_schedule_serve(0);
    } else {
        const uint64_t budget_ns =
            atomic_load_explicit(&budget_us, memory_order_relaxed) * UINT64_C(1000);
        const uint64_t until_ns = lmsg_clock_steady_ns() + budget_ns;
        lmsg_schedule_serve(until_ns);
        lmsg_queries_serve(until_ns);
    }
    lmsg_bus_deliver();
}

static void move_on(uint64_t frame) {
    lmsg_bus_close_frame(frame);
    lmsg_frames_advance(frame);
}

void lmsg_frame(void) {
    if (lmsg_log_forked || !lmsg_frames_begin_serving()) {
        return;
    }
    serve(false);
    if (!game_supplies_ticks) {
        move_on(lmsg_log_frame() + 1);
    }
    lmsg_frames_end_serving();
}

void lmsg_tick(uint64_t tick) {
    if (lmsg_log_forked) {
        return;
    }
    game_supplies_ticks = true;
    if (tick == lmsg_current_frame()) {
        return;
    }
    /* A handler may step the simulation itself; then the frame is being served already. */
    const bool outermost = lmsg_frames_begin_serving();
    if (outermost) {
        serve(true);
    }
    move_on(tick);
    if (outermost) {
        lmsg_frames_end_serving();
    }
}

void lmsg_control_start(uint32_t frame_budget_us) {
    atomic_store_explicit(&budget_us, frame_budget_us ? frame_budget_us : DEFAULT_BUDGET_US,
                          memory_order_relaxed);
    lmsg_builtins_install();
    lmsg_schedule_start();
}

void lmsg_control_stop(void) {
    lmsg_schedule_stop();
}

void lmsg_control_before_fork(void) {
    lmsg_mutex_lock(&lmsg_queues.lock);
    lmsg_bus_lock();
    lmsg_registry_lock();
}

void lmsg_control_after_fork(void) {
    lmsg_registry_unlock();
    lmsg_bus_unlock();
    lmsg_mutex_unlock(&lmsg_queues.lock);
}
