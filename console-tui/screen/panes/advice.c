/* Says why a filter shows less than the user may expect, and which key shows more. */
#include "screen/panes/panes.h"
#include "screen/state.h"

enum {
    LOG_HEIGHT = 3 /* rows that the log keeps */
};

static pen take_row(console *self, rect *area) {
    return pen_at(&self->canvas, rect_take_bottom(area, area->height > LOG_HEIGHT), 0);
}

/* While a prompt is open, keys are typed into it. */
static void draw_remedy(const console *self, pen *to, const char *keys, const char *effect) {
    pen_text(to, INK_FAINT, "; ");
    if (self->prompt.kind) {
        pen_text(to, INK_ACCENT, self->prompt.kind == PROMPT_FILTER ? "Enter " : "Esc ");
    }
    pen_text(to, INK_ACCENT, keys);
    pen_printf(to, INK_PLAIN, " %s", effect);
}

static pen draw_withheld(console *self, rect *area, uint64_t count, const char *where) {
    pen to = take_row(self, area);
    pen_printf(&to, INK_WARN, " %s matching %s %s", count_in_full(count).text,
               count == 1 ? "line is" : "lines are", where);
    return to;
}

static bool is_reading(const console *self) {
    for (size_t i = 0; i < self->source_count; i++) {
        if (self->sources[i]->reader) {
            return true;
        }
    }
    return false;
}

void advice_draw(console *self, rect *area) {
    if (self->log.filter_text.length == 0) {
        return;
    }
    if (self->log.filter_is_recalled) {
        pen to = take_row(self, area);
        pen_text(&to, INK_WARN, " The filter is from the last session");
        draw_remedy(self, &to, self->focus == CONTEXT_LOG ? "Esc" : "Esc Esc", "clears it");
    }
    const view_totals totals = view_total(&self->view);
    const withheld_lines withheld = totals.withheld;
    if (withheld.by_channel > 0) {
        pen to = draw_withheld(self, area, withheld.by_channel, "in hidden channels");
        draw_remedy(self, &to, self->focus == CONTEXT_CHANNELS ? "a" : "c a", "shows all channels");
    }
    if (withheld.by_level > 0) {
        const char lowest[] = {(char)('0' + __builtin_ctz(withheld.levels)), 0};
        pen to = draw_withheld(self, area, withheld.by_level, "below the level");
        draw_remedy(self, &to, lowest, withheld.by_level == 1 ? "shows it" : "shows them");
    }
    if (totals.matching + withheld.by_channel + withheld.by_level == 0) {
        pen to = take_row(self, area);
        const bool is_final = self->counted && !is_reading(self);
        pen_text(&to, is_final ? INK_WARN : INK_FAINT,
                 is_final ? " No line matches the filter, at any level" : " No match so far");
    }
}
