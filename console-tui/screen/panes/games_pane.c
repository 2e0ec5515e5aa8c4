/* The picker: the games in the runtime folder, live ones first. */
#include "client/games.h"
#include "screen/actions.h"
#include "screen/games/games.h"
#include "screen/panes/panes.h"
#include "screen/state.h"
#include "system/system.h"

#include <stdlib.h>

static short_text pid_text(uint32_t pid) {
    short_text result;
    snprintf(result.text, sizeof result.text, "%u", pid);
    return result;
}

static size_t mark_of(const console *self, uint32_t pid) {
    return texts_find(&self->marked_games, lmsg_slice_of(pid_text(pid).text));
}

static void mark(console *self, uint32_t pid) {
    if (mark_of(self, pid) == self->marked_games.count) {
        texts_add(&self->marked_games, lmsg_slice_of(pid_text(pid).text));
    }
}

/* Live games by their start, then dead ones from the newest. */
static int compare_games(const void *left, const void *right) {
    const lmsg_game *a = left;
    const lmsg_game *b = right;
    const bool live = lmsg_game_state_is_live(a->state);
    if (live != lmsg_game_state_is_live(b->state)) {
        return live ? -1 : 1;
    }
    const int order =
        (a->started_unix_ns > b->started_unix_ns) - (a->started_unix_ns < b->started_unix_ns);
    return live ? order : -order;
}

static const lmsg_game *chosen(const console *self) {
    const size_t index = self->game_cursor.index;
    return index < self->games.count ? &self->games.items[index] : nullptr;
}

void games_pane_refresh(console *self) {
    const uint32_t pid = chosen(self) ? chosen(self)->pid : 0;
    self->newcomer = (newcomer){.since_unix_ns = lmsg_clock_unix_ns()};
    lmsg_buffer folder = {};
    lmsg_buffer_clear(&self->scratch);
    if (!games_list(&self->games, &folder, &self->scratch)) {
        self->games.count = 0;
    }
    lmsg_buffer_free(&folder);
    if (self->games.count > 0) {
        qsort(self->games.items, self->games.count, sizeof *self->games.items, compare_games);
    }
    for (size_t i = self->games.count; i-- > 0;) {
        self->game_cursor.index = self->games.items[i].pid == pid ? i : self->game_cursor.index;
    }
    console_redraw(self, false);
}

void games_pane_open(console *self) {
    texts_free(&self->marked_games);
    for (size_t i = 0; i < self->source_count && self->source_count > 1; i++) {
        if (source_is_live(self->sources[i])) {
            mark(self, client_current_game(self->sources[i]->client)->pid);
        }
    }
    games_pane_refresh(self);
}

void game_move(console *self, int32_t argument) {
    list_move(&self->game_cursor, (movement)argument, self->games.count);
}

void game_mark(console *self, [[maybe_unused]] int32_t argument) {
    if (!chosen(self)) {
        return;
    }
    const size_t index = mark_of(self, chosen(self)->pid);
    if (index < self->marked_games.count) {
        texts_remove(&self->marked_games, index);
    } else {
        mark(self, chosen(self)->pid);
    }
}

void game_attach(console *self, [[maybe_unused]] int32_t argument) {
    if (chosen(self)) {
        mark(self, chosen(self)->pid);
        games_attach(self, &self->marked_games);
        self->focus = CONTEXT_LOG;
        viewport_follow(&self->log.viewport);
    }
}

void game_click(console *self, int32_t argument) {
    const bool again = self->game_cursor.index == (size_t)argument;
    self->game_cursor.index = (size_t)argument;
    if (again) {
        game_attach(self, 0);
    }
}

static bool is_attached(const console *self, const lmsg_game *game) {
    for (size_t i = 0; i < self->source_count; i++) {
        const client *each = self->sources[i]->client;
        if (each && client_current_game(each)->pid == game->pid) {
            return true;
        }
    }
    return false;
}

static void draw_age(pen *to, int64_t started_unix_ns) {
    const double seconds = ((double)lmsg_clock_unix_ns() - (double)started_unix_ns) / 1e9;
    const double unit = seconds < 100 ? 1 : seconds < 6000 ? 60 : 3600;
    pen_printf(to, INK_FAINT, "started %.0f %s ago", seconds / unit,
               unit == 1    ? "s"
               : unit == 60 ? "min"
                            : "h");
}

static void draw_game(const console *self, pen *to, const lmsg_game *game, int32_t name_width) {
    static const ink state_inks[] = {[LMSG_GAME_RUNNING] = INK_GOOD,
                                     [LMSG_GAME_STOPPED] = INK_WARN,
                                     [LMSG_GAME_EXITED] = INK_FAINT,
                                     [LMSG_GAME_CRASHED] = INK_ERROR};
    pen_text(to, INK_FAINT,
             mark_of(self, game->pid) < self->marked_games.count ? " [x] " : " [ ] ");
    to->style.bold = true;
    pen_column(to, INK_PLAIN, lmsg_slice_of(game->name), name_width);
    to->style.bold = false;
    pen_printf(to, INK_FAINT, " %8u  ", game->pid);
    pen_glyph(to, state_inks[game->state], GLYPH_DOT, 1);
    pen_printf(to, state_inks[game->state], " %-9s", lmsg_game_state_name(game->state));
    draw_age(to, game->started_unix_ns);
    pen_text(to, INK_ACCENT, is_attached(self, game) ? "  attached" : "");
}

void games_pane_draw(console *self, rect area) {
    title_draw(self, &area, LMSG_SLICE("pick a game"), true);
    if (self->games.count == 0) {
        placard_draw(self, area, "No games\n\nOne shows here as soon as it starts");
    }
    list_fit(&self->game_cursor, self->games.count, area.height);
    size_t name_width = 0;
    for (size_t i = 0; i < self->games.count; i++) {
        name_width = LMSG_MAX(name_width, strlen(self->games.items[i].name));
    }
    size_t index = self->game_cursor.top;
    for (int32_t row = 0; row < area.height && index < self->games.count; row++, index++) {
        pen to = pen_at(&self->canvas, area, row);
        pen_fill(&to, index == self->game_cursor.index ? PAPER_SELECTED : PAPER_NONE);
        hotspot_add(self, to.clip, game_click, (int32_t)index);
        draw_game(self, &to, &self->games.items[index], (int32_t)name_width);
    }
}
