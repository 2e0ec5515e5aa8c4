/* The console's loop. Keys are answered at once; everything long runs in slices between them, and
 * new lines are drawn at a bounded rate. */
#include "screen/console.h"

#include "base/allocate.h"
#include "print/safe.h"
#include "screen/actions.h"
#include "screen/games/games.h"
#include "screen/input.h"
#include "screen/panes/panes.h"
#include "screen/state.h"
#include "system/system.h"

enum {
    FRAME_MS = 33,
    TICK_MS = 250,
    MESSAGE_MS = 8000,
    SPOOL_LIMIT_MIB = 1024 * 1024,
};

bool console_has_terminal(void) {
    return tty_is_available();
}

uint64_t console_deadline(void) {
    return lmsg_clock_steady_ns() + SLICE_NS;
}

void console_say(console *self, uint8_t level, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    lmsg_buffer_clear(&self->message);
    lmsg_buffer_vprintf(&self->message, format, arguments);
    va_end(arguments);
    self->message_level = level;
    self->message_until_ms = uv_now(&self->loop) + MESSAGE_MS;
    console_redraw(self, true);
}

void console_end(console *self, int status, const char *message) {
    if (!self->ending) {
        self->ending = true;
        self->status = status;
        safe_append_lines(&self->farewell, lmsg_slice_of(message));
        uv_stop(&self->loop);
    }
}

void console_sweep(console *self, uint64_t deadline) {
    self->swept = view_sweep(&self->view, deadline);
    self->counted = self->swept == 100 && view_find_withheld(&self->view, deadline);
}

static bool view_is_unsettled(const console *self) {
    return !self->counted || (self->log.area.height > 0 && self->log.viewport.pending);
}

static void draw(console *self) {
    uv_timer_stop(&self->frame_timer);
    if (self->lent || self->ending) {
        return;
    }
    terminal_begin(&self->canvas);
    panes_draw(self);
    terminal_show(&self->canvas);
    uv_update_time(&self->loop);
    self->drawn_ms = uv_now(&self->loop);
    if (view_is_unsettled(self) || !store_is_settled(&self->store)) {
        console_wake(self);
    }
}

static void on_frame(uv_timer_t *timer) {
    console *self = timer->data;
    const bool lines_wait = games_merge(self);
    if (self->held_keys.length > 0) {
        input_dispatch(self);
    }
    draw(self);
    if (lines_wait) {
        console_redraw(self, true);
    }
}

void console_redraw(console *self, bool soon) {
    const uint64_t due = self->drawn_ms + (soon ? FRAME_MS : TICK_MS);
    const uint64_t wait = due - LMSG_MIN(due, uv_now(&self->loop));
    if (!uv_is_active((uv_handle_t *)&self->frame_timer) ||
        wait < uv_timer_get_due_in(&self->frame_timer)) {
        uv_timer_start(&self->frame_timer, on_frame, wait, 0);
    }
}

/* Fills the screen before it counts the rest. False when there is nothing left to judge. */
static bool settle_view(console *self) {
    viewport *port = &self->log.viewport;
    if (self->log.area.height > 0 && port->pending) {
        viewport_lay_out(port, port->height, console_deadline());
        if (!port->pending) {
            draw(self);
        }
    } else {
        console_sweep(self, console_deadline());
    }
    return view_is_unsettled(self);
}

static void on_idle(uv_idle_t *worker) {
    console *self = worker->data;
    const bool reading = games_read_files(self);
    const bool seeking = log_continue_seek(self);
    const bool saving = log_continue_export(self);
    if (settle_view(self) || reading || seeking || saving) {
        console_redraw(self, true);
    } else if (!store_is_settled(&self->store)) {
        store_settle(&self->store, console_deadline());
    } else {
        uv_idle_stop(worker);
        draw(self);
    }
}

void console_wake(console *self) {
    uv_idle_start(&self->worker, on_idle);
}

static void report_problem(console *self, settings *file) {
    if (file->problem.length > 0 && self->message.length == 0) {
        console_say(self, LEVEL_WARN, "%s", lmsg_buffer_text(&file->problem));
        lmsg_buffer_clear(&file->problem);
    }
}

static void on_tick(uv_timer_t *timer) {
    console *self = timer->data;
    if (self->message.length > 0 && uv_now(&self->loop) >= self->message_until_ms) {
        lmsg_buffer_clear(&self->message);
        console_redraw(self, true);
    }
    if (self->held_keys.length > 0) {
        console_redraw(self, true);
    }
    if (self->focus == CONTEXT_GAMES) {
        games_pane_refresh(self);
    }
    games_tick(self);
    games_look_for_newcomer(self);
    report_problem(self, &self->config);
    report_problem(self, &self->games_file);
    report_problem(self, &self->history_file);
}

static void on_tty_event(void *user, tty_event event) {
    console *self = user;
    if (event == TTY_ENDED) {
        console_end(self, 0, nullptr);
    } else if (event == TTY_KEYS) {
        input_dispatch(self);
    } else {
        if (event == TTY_SUSPEND) {
            terminal_leave();
            tty_suspend(self->tty, false);
        }
        self->lent = false;
        repaint(self, 0);
    }
    draw(self);
}

static void open_settings(console *self) {
    static const settings_key config_keys[] = {
        {{"sources"}},    {{"spool"}},       {{"bind", "F1"}},  {{"bind", "F2"}}, {{"bind", "F3"}},
        {{"bind", "F4"}}, {{"bind", "F5"}},  {{"bind", "F6"}},  {{"bind", "F7"}}, {{"bind", "F8"}},
        {{"bind", "F9"}}, {{"bind", "F10"}}, {{"bind", "F11"}}, {{"bind", "F12"}}};
    static const settings_key game_keys[] = {{{"game", settings_any_word, "level"}},
                                             {{"game", settings_any_word, "filter"}},
                                             {{"game", settings_any_word, "watch"}}};
    static const settings_key history_keys[] = {{{"command"}}, {{"filter"}}, {{"search"}}};
    settings_open(&self->config, FOLDER_CONFIG, "settings");
    settings_open(&self->games_file, FOLDER_STATE, "games");
    settings_open(&self->history_file, FOLDER_STATE, "history");
    settings_check_keys(&self->config, config_keys, LMSG_COUNT_OF(config_keys));
    settings_check_keys(&self->games_file, game_keys, LMSG_COUNT_OF(game_keys));
    settings_check_keys(&self->history_file, history_keys, LMSG_COUNT_OF(history_keys));
}

static void open_model(console *self) {
    open_settings(self);
    uint64_t mebibytes = SPOOL_DEFAULT_MIB;
    const lmsg_slice wanted = settings_get(&self->config, (settings_key){{"spool"}});
    if (wanted.length > 0 &&
        (!lmsg_slice_to_u64(wanted, &mebibytes) || mebibytes < 1 || mebibytes > SPOOL_LIMIT_MIB)) {
        mebibytes = SPOOL_DEFAULT_MIB;
        console_say(self, LEVEL_WARN, "the setting \"spool\" takes a number of MiB, from 1 to %d",
                    SPOOL_LIMIT_MIB);
    }
    user_folder_path(FOLDER_CACHE, &self->scratch);
    lmsg_buffer_append_char(&self->scratch, '/');
    user_folders_make(lmsg_buffer_text(&self->scratch));
    store_open(&self->store, lmsg_buffer_text(&self->scratch), mebibytes * LMSG_MIB);
    view_open(&self->view, &self->store, LEVEL_INFO);
    self->log.viewport = (viewport){.view = &self->view, .user = self, .following = true};
    self->focus = CONTEXT_LOG;
    self->newcomer.since_unix_ns = lmsg_clock_unix_ns();
    prompt_start(self);
}

static void close_model(console *self) {
    prompt_finish(self);
    panes_free(self);
    export_free(&self->export);
    watches_free(&self->watches);
    view_close(&self->view);
    store_close(&self->store);
    settings_close(&self->config);
    settings_close(&self->games_file);
    settings_close(&self->history_file);
    canvas_free(&self->canvas);
    lmsg_free(self->runs);
    lmsg_buffer_free(&self->held_keys);
    lmsg_buffer_free(&self->message);
    lmsg_buffer_free(&self->scratch);
}

static void run_on_terminal(console *self) {
    self->tty = tty_open(&self->loop, on_tty_event, self);
    if (!self->tty) {
        console_end(self, EXIT_USAGE, "cannot read keys from the terminal; try `msgcon tail`");
        return;
    }
    if (terminal_open(tty_keys(self->tty))) {
        uv_timer_start(&self->tick_timer, on_tick, TICK_MS, TICK_MS);
        console_wake(self);
        uv_run(&self->loop, UV_RUN_DEFAULT);
        terminal_close();
    } else {
        console_end(self, EXIT_USAGE, "TERM names an unknown terminal; try TERM=xterm-256color");
    }
    tty_close(self->tty);
}

int console_run(const console_options *options) {
    if (!console_has_terminal()) {
        fputs("msgcon: the console needs a terminal. To stream a game's log use `msgcon tail`, and "
              "to print a file's, `msgcon dump --file FILE`\n",
              stderr);
        return EXIT_USAGE;
    }
    console *self = lmsg_allocate(sizeof *self);
    if (!self || uv_loop_init(&self->loop) != 0) {
        fputs("msgcon: out of memory or descriptors\n", stderr);
        lmsg_free(self);
        return EXIT_USAGE;
    }
    uv_timer_init(&self->loop, &self->frame_timer);
    uv_timer_init(&self->loop, &self->tick_timer);
    uv_idle_init(&self->loop, &self->worker);
    self->frame_timer.data = self->tick_timer.data = self->worker.data = self;
    self->options = options;
    open_model(self);
    games_open(self, options);
    if (!self->ending) {
        run_on_terminal(self);
    }
    games_close(self);
    uv_close((uv_handle_t *)&self->frame_timer, nullptr);
    uv_close((uv_handle_t *)&self->tick_timer, nullptr);
    uv_close((uv_handle_t *)&self->worker, nullptr);
    while (uv_loop_close(&self->loop) == UV_EBUSY) {
        uv_run(&self->loop, UV_RUN_NOWAIT);
    }
    close_model(self);
    if (self->farewell.length > 0) {
        fprintf(stderr, "msgcon: %s\n", lmsg_buffer_text(&self->farewell));
    }
    const int status = self->status;
    lmsg_buffer_free(&self->farewell);
    lmsg_free(self);
    return status;
}
