/* A client's life: opening, telling its user what happens, and closing. */
#include "client/internal.h"

#include "base/allocate.h"
#include "system/system.h"

#include <inttypes.h>

enum {
    RECONNECT_PAUSE_MS = 20,
    IDS_PER_PROCESS = 1 << 20,
};

const char *client_state_name(client_state state) {
    static const char *const names[] = {
        [CLIENT_WAITING] = "waiting",     [CLIENT_RUNNING] = "running",
        [CLIENT_STOPPED] = "stopped",     [CLIENT_EXITED] = "exited",
        [CLIENT_CRASHED] = "crashed",     [CLIENT_LOST] = "lost",
        [CLIENT_NOT_FOUND] = "not found", [CLIENT_AMBIGUOUS] = "ambiguous",
        [CLIENT_REFUSED] = "refused",     [CLIENT_TIMED_OUT] = "timed out",
        [CLIENT_BAD_GAME] = "not a game",
    };
    return names[state];
}

uint64_t client_now_ms(void) {
    return lmsg_clock_steady_ns() / 1000000;
}

static void pass_lines(void *user, lmsg_slice lines) {
    client *self = user;
    if (!self->closed && self->settings.on_lines) {
        self->settings.on_lines(self, lines);
    }
}

static void pass_gap(void *user, lmsg_rpc_gap gap) {
    client *self = user;
    if (!self->closed && self->settings.on_gap) {
        self->settings.on_gap(self, (client_gap){gap.from, gap.count, gap.aged_out});
    }
}

static void pass_state(client *self, client_state state, const char *message) {
    self->state = state;
    if (!self->closed && self->settings.on_state) {
        self->settings.on_state(self, state, message);
    }
}

client *client_open(uv_loop_t *loop, const client_settings *settings) {
    client *self = lmsg_allocate(sizeof *self);
    char *wanted = settings->game ? lmsg_slice_copy(lmsg_slice_of(settings->game)) : nullptr;
    if (!self || (settings->game && !wanted)) {
        lmsg_free(self);
        lmsg_free(wanted);
        return nullptr;
    }
    self->settings = *settings;
    self->settings.game = nullptr;
    self->wanted = wanted;
    self->opened_unix_ns = lmsg_clock_unix_ns();
    self->waiting_since_ms = client_now_ms();
    const bool takes_missed = settings->wait && settings->records != CLIENT_NO_RECORDS;
    self->wish = (games_wish){.game = wanted,
                              .dead = takes_missed ? GAMES_MISSED_DEAD : GAMES_NO_DEAD,
                              .since_unix_ns = self->opened_unix_ns};
    self->ledger = (ledger){.on_lines = pass_lines, .on_gap = pass_gap, .user = self};
    /* A FIFO may still hold replies to the process that used it last. */
    self->next_id = (uint64_t)lmsg_process_id() * IDS_PER_PROCESS;
    uv_timer_init(loop, &self->timer);
    self->timer.data = self;
    attach_soon(self, 0);
    return self;
}

static void name_game(const client *self, const char *what, lmsg_buffer *out) {
    if (self->game.name[0]) {
        lmsg_buffer_printf(out, "%s %" PRIu32 " %s", self->game.name, self->game.pid, what);
    } else {
        lmsg_buffer_printf(out, "the game at %s %s", self->wanted, what);
    }
}

void client_announce(client *self, client_state state, const char *what) {
    if (self->announced && self->state == state) {
        return;
    }
    self->announced = true;
    lmsg_buffer message = {};
    name_game(self, what, &message);
    pass_state(self, state, lmsg_buffer_text(&message));
    lmsg_buffer_free(&message);
}

void client_hang_up(client *self) {
    transport_close(self->connection.transport);
    self->connection.transport = nullptr;
    token_search_close(self->connection.token_search);
    self->connection.token_search = nullptr;
}

/* A pid never comes back, so the next run is the next of that name. */
static void wait_for_next_run(client *self) {
    if (!games_is_address(self->wanted)) {
        self->wish.game = self->game.name;
    }
    if (self->recorder) {
        const int64_t started = lmsg_recorder_file_game(self->recorder)->started_unix_ns;
        self->wish.since_unix_ns = LMSG_MAX(self->wish.since_unix_ns, started + 1);
    } else {
        self->wish.since_unix_ns = lmsg_clock_unix_ns();
    }
    self->wish.dead = self->settings.records ? GAMES_MISSED_DEAD : GAMES_NO_DEAD;
    self->settings.wait = true;
    self->settings.timeout_ms = 0;
    self->waiting_since_ms = client_now_ms();
    attach_soon(self, RECONNECT_PAUSE_MS);
}

void client_finish(client *self, client_state state, const char *message) {
    client_hang_up(self);
    uv_timer_stop(&self->timer);
    self->announced = false;
    self->wish.next_run = self->settings.reconnect && state <= CLIENT_LOST;
    if (self->wish.next_run) {
        wait_for_next_run(self);
    }
    lmsg_recorder_file_close(self->recorder);
    self->recorder = nullptr;
    pass_state(self, state, message);
    const client_outcome outcome = state == CLIENT_TIMED_OUT ? CLIENT_NOT_RUN : CLIENT_GAME_GONE;
    requests_abandon(self, &(client_reply){.outcome = outcome, .message = message});
}

void client_finish_run(client *self, client_state state, const char *what) {
    lmsg_buffer message = {};
    name_game(self, what, &message);
    client_finish(self, state, lmsg_buffer_text(&message));
    lmsg_buffer_free(&message);
}

static void free_client(uv_handle_t *timer) {
    client *self = timer->data;
    lmsg_recorder_file_close(self->recorder);
    ledger_reset(&self->ledger, 0);
    lmsg_lines_free(&self->connection.input);
    lmsg_buffer_free(&self->connection.refusal);
    lmsg_buffer_free(&self->address);
    lmsg_buffer_free(&self->recorder_error);
    lmsg_buffer_free(&self->texts);
    lmsg_free(self->wanted);
    lmsg_free(self);
}

void client_close(client *self) {
    if (!self || self->closed) {
        return;
    }
    self->closed = true;
    client_hang_up(self);
    requests_abandon(self, nullptr);
    uv_close((uv_handle_t *)&self->timer, free_client);
}

void *client_user(const client *self) {
    return self->settings.user;
}

client_state client_current_state(const client *self) {
    return self->state;
}

const client_game *client_current_game(const client *self) {
    return &self->game;
}

uint64_t client_next_seq(const client *self) {
    return self->ledger.next_seq;
}
