/* Dispatching input, and the actions that belong to no pane. */
#include "screen/input.h"

#include "screen/actions.h"
#include "screen/games/games.h"
#include "screen/panes/panes.h"
#include "screen/state.h"
#include "text/escape.h"

void focus_move(console *self, int32_t argument) {
    static action *const movers[CONTEXT_COUNT] = {
        [CONTEXT_LOG] = log_move,     [CONTEXT_CHANNELS] = channel_move,
        [CONTEXT_CHART] = watch_move, [CONTEXT_VARIABLES] = variable_move,
        [CONTEXT_GAMES] = game_move,  [CONTEXT_HELP] = help_move,
    };
    movers[self->prompt.kind ? CONTEXT_LOG : self->focus](self, argument);
}

void focus_toggle(console *self, int32_t argument) {
    self->focus = self->focus == (key_context)argument ? CONTEXT_LOG : (key_context)argument;
    if (self->focus == CONTEXT_CHANNELS) {
        self->sidebar_closed = false;
    } else if (self->focus == CONTEXT_GAMES) {
        games_pane_open(self);
    }
    games_refresh_catalogs(self);
}

void quit(console *self, [[maybe_unused]] int32_t argument) {
    if (self->export.active) {
        export_continue(&self->export, &self->view, UINT64_MAX);
    }
    console_end(self, 0, nullptr);
}

void repaint(console *self, [[maybe_unused]] int32_t argument) {
    int32_t width;
    int32_t height;
    if (tty_size(self->tty, &width, &height)) {
        terminal_resize(width, height);
    }
    terminal_enter();
}

void suspend(console *self, int32_t argument) {
    terminal_leave();
    tty_suspend(self->tty, true);
    repaint(self, argument);
}

void toggle_mouse(console *self, [[maybe_unused]] int32_t argument) {
    self->mouse_is_off = !self->mouse_is_off;
    terminal_use_mouse(!self->mouse_is_off);
    console_say(self, LEVEL_INFO, "the mouse is %s",
                self->mouse_is_off ? "the terminal's, to select text; m takes it back"
                                   : "the console's again");
}

static void type_character(console *self, uint32_t character) {
    char bytes[LMSG_UTF8_LIMIT];
    prompt_type(self, (lmsg_slice){bytes, (size_t)(lmsg_utf8_encode(bytes, character) - bytes)});
}

static void paste_character(console *self, uint32_t character) {
    if (character == '\r' || (character == '\n' && self->last_pasted != '\r')) {
        type_character(self, self->prompt.kind == PROMPT_COMMAND ? '\n' : ' ');
    } else if (character >= ' ' || character == '\t') {
        type_character(self, character == '\t' ? ' ' : character);
    }
    self->last_pasted = character;
}

static bool run_key(console *self, const char *name) {
    int32_t argument;
    const key_context focus = self->prompt.kind ? CONTEXT_PROMPT : self->focus;
    const key_binding *binding = keys_find(focus, lmsg_slice_of(name), &argument);
    if (binding) {
        binding->run(self, argument);
    }
    return binding;
}

static void press(console *self, const key *pressed) {
    if (pressed->alt) {
        char name[sizeof "Alt-" + sizeof pressed->name];
        snprintf(name, sizeof name, "Alt-%s", pressed->name);
        if (run_key(self, name)) {
            return;
        }
        run_key(self, "Esc");
    }
    if (self->prompt.kind && pressed->character >= ' ' && pressed->character != 0x7F) {
        type_character(self, pressed->character);
    } else if (pressed->name[0]) {
        run_key(self, pressed->name);
    }
}

static void click(console *self, int32_t x, int32_t y) {
    for (size_t i = self->hotspot_count; i-- > 0;) {
        if (rect_holds(self->hotspots[i].area, x, y)) {
            self->hotspots[i].run(self, self->hotspots[i].argument);
            return;
        }
    }
}

static void turn_wheel(console *self, const key *turned) {
    const int32_t how = turned->type == KEY_TYPE_WHEEL_UP ? MOVE_WHEEL_UP : MOVE_WHEEL_DOWN;
    if (rect_holds(self->log.area, turned->x, turned->y)) {
        log_move(self, how);
    } else if (self->log.area.height > 0 && turned->x < self->log.area.x) {
        channel_move(self, how);
    } else {
        focus_move(self, how);
    }
}

static void handle(console *self, const key *pressed) {
    if (pressed->type == KEY_TYPE_PASTE_START || pressed->type == KEY_TYPE_PASTE_END) {
        self->pasting = pressed->type == KEY_TYPE_PASTE_START;
        if (self->pasting && !self->prompt.kind) {
            open_prompt(self, PROMPT_COMMAND);
        }
    } else if (self->pasting) {
        paste_character(self, pressed->character);
    } else if (pressed->type != KEY_TYPE_KEY || pressed->character || pressed->name[0]) {
        lmsg_buffer_clear(&self->message);
        if (pressed->type == KEY_TYPE_KEY) {
            press(self, pressed);
        } else if (pressed->type == KEY_TYPE_CLICK) {
            click(self, pressed->x, pressed->y);
        } else {
            turn_wheel(self, pressed);
        }
    }
}

void input_dispatch(console *self) {
    key pressed;
    while (!self->lent && !self->ending && terminal_read(&pressed)) {
        lmsg_buffer_append(&self->held_keys, &pressed, sizeof pressed);
    }
    size_t done = 0;
    for (;
         done < self->held_keys.length && !self->lent && !self->ending && !prompt_holds_keys(self);
         done += sizeof pressed) {
        memcpy(&pressed, self->held_keys.data + done, sizeof pressed);
        handle(self, &pressed);
    }
    lmsg_buffer_consume(&self->held_keys, done);
    prompt_settle(self);
}
