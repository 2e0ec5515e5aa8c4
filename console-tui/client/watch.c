/* Watching a game: whether it answers, stops or dies, and filling in from its recorder. */
#include "client/internal.h"

enum {
    TICK_MS = 100,
    REFILL_TICKS = 5,  /* a debugger may step over a log call with no heartbeat in between */
    ORPHAN_TICKS = 20, /* a dead game's child process may hold the connection open */

    /* A game's sockets close a moment before its recorder shows why. */
    ENDING_TICK_MS = 2,
    ENDING_MS = 3000,
};

static void fill_in(client *self, bool is_final) {
    if (!self->recorder || self->ledger.next_seq == 0 || self->closed) {
        return;
    }
    ledger_hole hole = is_final ? LEDGER_LOST : LEDGER_TO_COME;
    if (!self->connection.subscribed) {
        hole = self->settings.records == CLIENT_ALL_RECORDS ? LEDGER_AGED_OUT : LEDGER_LOST;
    }
    lmsg_snapshot snapshot = {};
    lmsg_buffer_clear(&self->recorder_error);
    if (lmsg_snapshot_take(self->recorder, self->ledger.next_seq, &snapshot,
                           &self->recorder_error)) {
        ledger_take_snapshot(&self->ledger, &snapshot, hole);
    }
    lmsg_snapshot_free(&snapshot);
}

static void end_run(client *self, client_state state) {
    const connection *link = &self->connection;
    client_hang_up(self);
    if (!self->announced && self->settings.records != CLIENT_NO_RECORDS) {
        client_announce(self, CLIENT_RUNNING, "ran");
    }
    if (!link->said_bye || self->ledger.next_seq <= link->end_seq) {
        fill_in(self, true);
    }
    const uint64_t next_seq = self->ledger.next_seq;
    if (link->said_bye && link->subscribed && next_seq <= link->end_seq) {
        ledger_take_gap(&self->ledger,
                        (lmsg_rpc_gap){next_seq, link->end_seq + 1 - next_seq, false});
    }
    lmsg_buffer what = {};
    lmsg_buffer_append_text(&what, state == CLIENT_LOST ? "went away" : client_state_name(state));
    const lmsg_buffer *detail = link->refusal.length > 0 ? &link->refusal : &self->recorder_error;
    if (detail->length > 0) {
        lmsg_buffer_printf(&what, ": %.*s", LMSG_SLICE_ARGUMENTS(lmsg_buffer_slice(detail)));
    }
    if (!self->closed) {
        /* With its last lines unreadable, an exit must not pass for a whole run. */
        const bool is_short = state == CLIENT_EXITED && self->recorder_error.length > 0;
        client_finish_run(self, is_short ? CLIENT_LOST : state, lmsg_buffer_text(&what));
    }
    lmsg_buffer_free(&what);
}

static client_state dead_state(lmsg_game_state state) {
    return state == LMSG_GAME_EXITED ? CLIENT_EXITED : CLIENT_CRASHED;
}

static void tick_ending(uv_timer_t *timer) {
    client *self = timer->data;
    const connection *link = &self->connection;
    if (link->said_bye) {
        end_run(self, CLIENT_EXITED);
        return;
    }
    if (self->recorder && link->refusal.length == 0) {
        const lmsg_game_state state = lmsg_recorder_file_game(self->recorder)->state;
        if (!lmsg_game_state_is_live(state)) {
            end_run(self, dead_state(state));
            return;
        }
        if (client_now_ms() - link->ended_ms < ENDING_MS) {
            return;
        }
    }
    if (self->announced) {
        end_run(self, CLIENT_LOST);
    } else {
        attach_failed(self);
    }
}

void watch_connection_end(void *user, int error) {
    client *self = user;
    client_hang_up(self);
    /* A stopped game accepts nobody, so its backlog may be full. The next tick tries again. */
    if (error != UV_EAGAIN) {
        self->connection.error = error;
        self->connection.ended_ms = client_now_ms();
        uv_timer_start(&self->timer, tick_ending, 0, ENDING_TICK_MS);
    }
}

/* The lines come before the news, unless the run is yet to be announced. */
static void see_stopped(client *self) {
    if (!self->announced) {
        client_announce(self, CLIENT_STOPPED, "is stopped");
    }
    if (self->quiet_ticks % REFILL_TICKS == 1) {
        fill_in(self, false);
        client_announce(self, CLIENT_STOPPED, "is stopped");
    }
}

/* Acts only after a quiet tick, so that what is in the socket is read first. False if the run is
 * over. */
static bool read_recorder(client *self) {
    const lmsg_game_state state = lmsg_recorder_file_game(self->recorder)->state;
    if (state != self->recorded_state) {
        self->recorded_state = state;
        self->quiet_ticks = 0;
    }
    if (state == LMSG_GAME_RUNNING && self->connection.greeted) {
        client_announce(self, CLIENT_RUNNING, "is running again");
    } else if (state == LMSG_GAME_STOPPED && self->quiet_ticks > 0) {
        see_stopped(self);
    } else if (!lmsg_game_state_is_live(state) && self->quiet_ticks >= ORPHAN_TICKS) {
        end_run(self, dead_state(state));
        return false;
    }
    self->quiet_ticks++;
    return true;
}

static void tick(uv_timer_t *timer) {
    client *self = timer->data;
    if ((self->recorder && !read_recorder(self)) || self->closed) {
        return;
    }
    const uint64_t limit = self->settings.timeout_ms;
    if (!self->announced && limit > 0 && client_now_ms() - self->watched_since_ms >= limit) {
        client_finish_run(self, CLIENT_TIMED_OUT, "does not answer");
    } else if (!self->connection.transport) {
        attach_connect(self);
    }
}

void watch_start(client *self) {
    self->watched_since_ms = client_now_ms();
    self->recorded_state = LMSG_GAME_RUNNING;
    self->quiet_ticks = 0;
    lmsg_buffer_clear(&self->recorder_error);
    uv_timer_start(&self->timer, tick, TICK_MS, TICK_MS);
}
