/* The two rows at the top: the games, and the level control. */
#include "screen/actions.h"
#include "screen/games/games.h"
#include "screen/panes/panes.h"
#include "screen/state.h"

#include <inttypes.h>

static ink state_ink(client_state state) {
    switch (state) {
    case CLIENT_RUNNING:
        return INK_GOOD;
    case CLIENT_STOPPED:
        return INK_WARN;
    case CLIENT_WAITING:
    case CLIENT_EXITED:
    case CLIENT_AMBIGUOUS:
        return INK_FAINT;
    default:
        return INK_ERROR;
    }
}

static void draw_figure(pen *to, const char *before, const char *figure, const char *after) {
    if (to->x + 3 + (int32_t)(strlen(before) + strlen(figure) + strlen(after)) <= pen_right(to)) {
        pen_printf(to, INK_FAINT, "   %s", before);
        pen_text(to, INK_PLAIN, figure);
        pen_text(to, INK_FAINT, after);
    }
}

static void draw_pace(const source *game, pen *to) {
    short_text frame;
    snprintf(frame.text, sizeof frame.text, "%" PRIu64, game->frame);
    draw_figure(to, "frame ", frame.text, "");
    if (game->state != CLIENT_RUNNING) {
        return;
    }
    if (game->pace.frames_per_second > 0) {
        const uint64_t rate = (uint64_t)LMSG_MIN(game->pace.frames_per_second + 0.5, 1e18);
        draw_figure(to, "", count_in_brief(rate).text, " fps");
    }
    if (game->pace.lines_per_second > 0) {
        const uint64_t rate = (uint64_t)(game->pace.lines_per_second + 0.5);
        draw_figure(to, "", count_in_brief(rate).text, " lines/s");
    }
}

static void draw_game(const source *game, pen *to, bool alone) {
    pen_glyph(to, state_ink(game->state), GLYPH_DOT, 1);
    pen_text(to, INK_PLAIN, " ");
    if (!game->origin) {
        pen_bold(to, INK_PLAIN, lmsg_slice_of(game->wanted ? game->wanted : "msgcon"));
        pen_text(to, INK_FAINT, game->state == CLIENT_WAITING ? " waiting" : " not attached");
        return;
    }
    const lmsg_slice name = lmsg_slice_of(game->origin->label);
    pen_bold(to, alone ? INK_PLAIN : theme_hue(game->origin->index), name);
    pen_printf(to, INK_FAINT, " %u ", client_current_game(game->client)->pid);
    pen_text(to, state_ink(game->state), client_state_name(game->state));
    if (alone) {
        draw_pace(game, to);
    }
}

static void draw_file(const source *file, pen *to, bool alone) {
    const lmsg_slice name =
        lmsg_slice_of(file->origin && !alone ? file->origin->label : file->wanted);
    const int32_t room = LMSG_MAX(8, to->clip.width - 32);
    to->style.bold = true;
    pen_column(to, alone || !file->origin ? INK_PLAIN : theme_hue(file->origin->index), name,
               LMSG_MIN(text_width(name, room + 1), room));
    to->style.bold = false;
    if (file->reader) {
        pen_printf(to, INK_WARN, " reading %u%%", file_reader_percent(file->reader));
    } else if (alone) {
        draw_figure(to, "", count_in_full(file->lines).text, file->lines == 1 ? " line" : " lines");
    }
}

void header_draw(console *self, rect area) {
    pen to = pen_at(&self->canvas, area, 0);
    pen_fill(&to, PAPER_BAR);
    hotspot_add(self, area, focus_toggle, CONTEXT_GAMES);
    pen help = pen_take_right(&to, area.width >= 40 ? sizeof " ? help" : 0);
    pen_bold(&help, INK_ACCENT, LMSG_SLICE(" ?"));
    pen_text(&help, INK_FAINT, " help");
    hotspot_add(self, help.clip, focus_toggle, CONTEXT_HELP);
    for (size_t i = 0; i < self->source_count; i++) {
        pen_text(&to, INK_PLAIN, i == 0 ? " " : "   ");
        (self->sources[i]->client ? draw_game : draw_file)(self->sources[i], &to,
                                                           self->source_count == 1);
    }
}

static void draw_level(console *self, pen *to, uint8_t level, uint64_t count) {
    const int32_t start = to->x;
    const bool shown = level >= self->view.level;
    to->style.paper = level == self->view.level ? PAPER_ACCENT : PAPER_NONE;
    pen_printf(to, INK_ACCENT, " %u ", level);
    to->style.bold = level == self->view.level;
    pen_text(to, shown ? theme_level_ink(level) : INK_FAINT, lmsg_level_name(level));
    to->style.bold = false;
    if (count > 0) {
        pen_printf(to, INK_FAINT, " %s", count_in_brief(count).text);
    }
    pen_text(to, INK_PLAIN, " ");
    to->style.paper = PAPER_NONE;
    hotspot_since(self, to, start, set_level, level);
}

void levels_draw(console *self, rect area) {
    static const char *const times[TIME_STYLE_COUNT] = {"", "time since start", "time deltas"};

    pen to = pen_at(&self->canvas, area, 0);
    const int first = area.width < 60 ? self->view.level : 0;
    for (int level = first; level < LMSG_LEVEL_COUNT; level++) {
        draw_level(self, &to, (uint8_t)level, self->store.kinds.level_counts[level]);
    }
    pen mode = pen_take_right(&to, (int32_t)strlen(times[self->log.time]) + 1);
    pen_text(&mode, INK_FAINT, times[self->log.time]);
}
