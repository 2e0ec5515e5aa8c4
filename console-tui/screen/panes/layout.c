/* Shares the screen out among the panes. */
#include "screen/panes/panes.h"
#include "screen/state.h"

enum {
    SIDEBAR_WIDTH = 30,
    ROOM_FOR_SIDEBAR = 110, /* columns; on a narrower screen it shows only with the focus */
    ROOM_FOR_BARS = 8,      /* rows */
    DETAIL_HEIGHT = 12,
};

static void draw_log_and_its_panes(console *self, rect area) {
    if (self->focus == CONTEXT_VARIABLES) {
        variables_draw(self, rect_take_bottom(&area, (area.height + 1) / 2));
    }
    rect detail = {};
    if (self->log.shows_detail && self->focus != CONTEXT_VARIABLES) {
        detail = rect_take_bottom(&area, LMSG_MIN((area.height + 1) / 2, DETAIL_HEIGHT));
    }
    advice_draw(self, &area);
    if (self->focus == CONTEXT_CHANNELS ||
        (area.width >= ROOM_FOR_SIDEBAR && !self->sidebar_closed && self->store.end_line > 0)) {
        channels_draw(self, rect_take_left(&area, LMSG_MIN(SIDEBAR_WIDTH, area.width * 3 / 8)));
    }
    log_draw(self, area);
    if (detail.height > 0) {
        detail_draw(self, detail);
    }
}

static void draw_body(console *self, rect area) {
    self->log.area = (rect){};
    if (self->focus == CONTEXT_HELP) {
        help_draw(self, area);
        return;
    }
    if (self->focus == CONTEXT_GAMES) {
        games_pane_draw(self, area);
        return;
    }
    if (self->focus != CONTEXT_CHART && area.height >= ROOM_FOR_BARS) {
        levels_draw(self, rect_take_top(&area, 1));
    }
    if (self->watches.count > 0 && area.height >= ROOM_FOR_BARS) {
        const int32_t rows = LMSG_MIN((int32_t)self->watches.count, area.height / 4);
        watches_draw(self, rect_take_bottom(&area, rows + 1));
    }
    if (self->focus == CONTEXT_CHART) {
        chart_draw(self, area);
    } else {
        draw_log_and_its_panes(self, area);
    }
}

void panes_draw(console *self) {
    rect area = {0, 0, self->canvas.width, self->canvas.height};
    self->hotspot_count = 0;
    kinds_tally(&self->store.kinds);
    const rect last = rect_take_bottom(&area, 1);
    header_draw(self, rect_take_top(&area, area.height > 1));
    const rect status = rect_take_bottom(&area, area.height > 1);
    /* It starts from the newest lines, which are most often those on the screen. */
    console_sweep(self, console_deadline() - SLICE_NS * 3 / 4);
    draw_body(self, area);
    status_draw(self, status);
    if (self->prompt.kind) {
        prompt_draw(self, last, area);
    } else {
        hints_draw(self, last);
    }
}

void panes_free(console *self) {
    seek_stop(&self->log.seek);
    filter_destroy(self->log.search);
    lmsg_buffer_free(&self->log.filter_text);
    lmsg_buffer_free(&self->log.search_text);
    lmsg_buffer_free(&self->variable_search);
    lmsg_games_free(&self->games);
    texts_free(&self->marked_games);
}
