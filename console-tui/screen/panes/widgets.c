/* Small things that several panes draw. */
#include "screen/games/games.h"
#include "screen/panes/panes.h"
#include "screen/state.h"

#include <inttypes.h>
#include <math.h>

short_text count_in_full(uint64_t count) {
    char digits[24];
    const int length = snprintf(digits, sizeof digits, "%" PRIu64, count);
    short_text result = {};
    for (int i = 0, at = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0) {
            result.text[at++] = ',';
        }
        result.text[at++] = digits[i];
    }
    return result;
}

short_text count_in_brief(uint64_t count) {
    double scaled = (double)count;
    const char *unit = " kMGTPE";
    for (; scaled >= 999.5; unit++) {
        scaled /= 1000;
    }
    short_text result;
    snprintf(result.text, sizeof result.text, "%.*f%.*s", *unit != ' ' && scaled < 9.95, scaled,
             *unit != ' ', unit);
    return result;
}

short_text number_in_brief(double number) {
    short_text result;
    const bool whole = fabs(number) >= 9999.5 && fabs(number) < 1e8;
    snprintf(result.text, sizeof result.text,
             whole              ? "%.0f"
             : fabs(number) < 1 ? "%.3g"
                                : "%.4g",
             number);
    return result;
}

void hotspot_add(console *self, rect area, action *run, int32_t argument) {
    if (self->hotspot_count < HOTSPOT_LIMIT) {
        self->hotspots[self->hotspot_count++] = (hotspot){area, run, argument};
    }
}

void hotspot_since(console *self, const pen *after, int32_t x, action *run, int32_t argument) {
    const int32_t end = LMSG_MIN(after->x, pen_right(after));
    hotspot_add(self, (rect){x, after->y, end - x, after->clip.height}, run, argument);
}

pen title_draw(console *self, rect *area, lmsg_slice title, bool focused) {
    pen to = pen_at(&self->canvas, rect_take_top(area, 1), 0);
    pen rule = to;
    pen_glyph(&rule, INK_FAINT, GLYPH_RULE, area->width);
    to.x++;
    pen_text(&to, INK_PLAIN, " ");
    if (focused) {
        pen_bold(&to, INK_ACCENT, title);
    } else {
        pen_write(&to, INK_FAINT, title);
    }
    pen_text(&to, INK_PLAIN, " ");
    return to;
}

void placard_draw(console *self, rect area, const char *lines) {
    lmsg_slice rest = lmsg_slice_of(lines);
    const int32_t top = LMSG_MAX(0, area.height / 2 - 2);
    for (int32_t row = top; rest.length > 0; row++) {
        const lmsg_slice line = lmsg_slice_split(&rest, '\n');
        pen to = pen_at(&self->canvas, area, row);
        to.x += (area.width - text_width(line, area.width)) / 2;
        to.style.bold = row == top;
        pen_write(&to, row == top ? INK_PLAIN : INK_FAINT, line);
    }
}

void target_draw(const console *self, pen *to) {
    const source *current = games_current(self);
    if (self->target >= self->source_count) {
        pen_bold(to, INK_WARN, LMSG_SLICE("all"));
    } else if (current->origin) {
        pen_bold(to, theme_hue(current->origin->index), lmsg_slice_of(current->origin->label));
    } else {
        pen_bold(to, INK_FAINT, lmsg_slice_of(current->wanted));
    }
}

ink channel_ink(const kind *of) {
    return of->node ? theme_hue(of->node->family) : INK_FAINT;
}
