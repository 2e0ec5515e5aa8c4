/* Draws the prompt, its hint and the list of candidates. */
#include "screen/games/games.h"
#include "screen/panes/panes.h"
#include "screen/state.h"
#include "text/escape.h"

enum {
    LIST_HEIGHT = 10,
    CANDIDATE_WIDTH = 40,
    ROOM_AFTER_CURSOR = 8,
    TAIL_BYTES = 16 * LMSG_KIB, /* more than any terminal shows of a line */
};

static void draw_label(console *self, pen *to) {
    const prompt *line = &self->prompt;
    const prompt_traits *traits = &prompt_kinds[line->kind];
    pen_text(to, INK_PLAIN, " ");
    if (line->searching) {
        pen_text(to, line->search_failed ? INK_ERROR : INK_ACCENT, "history ");
        pen_bold(to, INK_PLAIN, lmsg_buffer_slice(&line->query));
    } else if (line->kind == PROMPT_BINDING) {
        pen_printf(to, INK_ACCENT, "bind F%d", line->function_key);
    } else if (traits->complete == complete_command && self->source_count > 1) {
        target_draw(self, to);
    } else {
        pen_text(to, INK_ACCENT, traits->label);
    }
    pen_bold(to, INK_ACCENT, LMSG_SLICE(": "));
}

/* `from` is where the text lies in the editor, for marking an error. */
static void draw_text(const prompt *line, pen *to, lmsg_slice text, size_t from) {
    const size_t sound = line->error.length == 0     ? text.length
                         : line->error_offset > from ? line->error_offset - from
                                                     : 0;
    pen_write(to, INK_PLAIN, lmsg_slice_first(text, sound));
    pen_write(to, INK_ERROR, lmsg_slice_after(text, sound));
}

static void draw_hint(const prompt *line, pen *to) {
    const completion *found = &line->completion;
    const lmsg_slice text = editor_text(&line->editor);
    if (text.length == 0) {
        pen_text(to, INK_FAINT, line->searching ? "" : prompt_kinds[line->kind].placeholder);
        return;
    }

    if (memchr(text.data, '\n', text.length)) {
        pen_text(to, INK_FAINT, "   Enter runs each line");
        return;
    }
    const lmsg_slice typed = lmsg_slice_after(text, found->start);
    const lmsg_slice common = lmsg_buffer_slice(&found->common);
    if (line->editor.cursor == text.length && typed.length > 0 &&
        lmsg_slice_starts_with_blind(common, typed)) {
        pen_write(to, INK_FAINT, lmsg_slice_after(common, typed.length));
    }
    const bool single = found->candidates.count == 1 && found->helps.items[0].length > 0;
    const lmsg_slice hint = single ? found->helps.items[0] : lmsg_buffer_slice(&found->hint);
    pen_text(to, INK_FAINT, "    ");
    if (found->usage.length > 0 && !single) {
        pen_write(to, INK_HUE, lmsg_buffer_slice(&found->usage));
        pen_text(to, INK_FAINT, "  ");
    }
    pen_write(to, INK_FAINT, hint);
}

static void draw_candidates(console *self, rect above, int32_t x) {
    const completion *found = &self->prompt.completion;
    const bool overflows = found->total > LIST_HEIGHT;
    rect area = rect_take_bottom(
        &above, (int32_t)LMSG_MIN(found->candidates.count, (size_t)LIST_HEIGHT) + overflows);
    int32_t width = 0;
    int32_t help_width = 0;
    for (size_t i = 0; i < found->candidates.count; i++) {
        width = LMSG_MAX(width, text_width(found->candidates.items[i], CANDIDATE_WIDTH));
        help_width = LMSG_MAX(help_width, text_width(found->helps.items[i], area.width));
    }
    const int32_t wanted = LMSG_MAX(width + help_width + 4, overflows ? 20 : 0);
    rect_take_left(&area, LMSG_MIN(x - 1, area.width - wanted));
    area.width = LMSG_MIN(area.width, wanted);
    const size_t rows = (size_t)LMSG_MAX(1, area.height - overflows);
    const size_t top = found->cycling && found->chosen >= rows ? found->chosen + 1 - rows : 0;
    for (int32_t row = 0; row < area.height; row++) {
        const size_t index = top + (size_t)row;
        pen to = pen_at(&self->canvas, area, row);
        pen_fill(&to, found->cycling && index == found->chosen ? PAPER_ACCENT : PAPER_SELECTED);
        pen_text(&to, INK_PLAIN, " ");
        if ((size_t)row >= rows) {
            pen_printf(&to, INK_FAINT, "%s in all", count_in_full(found->total).text);
        } else if (index < found->candidates.count) {
            pen_column(&to, INK_PLAIN, found->candidates.items[index], width);
            pen_text(&to, INK_FAINT, "  ");
            pen_column(&to, INK_FAINT, found->helps.items[index], pen_right(&to) - to.x - 1);
        }
    }
}

void prompt_draw(console *self, rect line_area, rect above) {
    const prompt *line = &self->prompt;
    pen to = pen_at(&self->canvas, line_area, 0);
    draw_label(self, &to);
    rect_take_left(&to.clip, to.x - to.clip.x);

    const lmsg_slice text = editor_text(&line->editor);
    const size_t cursor = line->editor.cursor;
    const size_t start = lmsg_utf8_first(text, cursor - LMSG_MIN(cursor, TAIL_BYTES)).length;
    const lmsg_slice left = lmsg_slice_after(lmsg_slice_first(text, cursor), start);
    const int32_t room = to.clip.width - LMSG_MIN(ROOM_AFTER_CURSOR, to.clip.width / 2 + 1);
    to.x -= LMSG_MAX(0, text_width(left, INT32_MAX / 2) - room);
    to.margin = to.x;
    const size_t unselected = left.length - LMSG_MIN(line->editor.selected, left.length);
    draw_text(line, &to, lmsg_slice_first(left, unselected), start);
    to.style.paper = PAPER_ACCENT;
    pen_write(&to, INK_PLAIN, lmsg_slice_after(left, unselected));
    to.style.paper = PAPER_NONE;
    const int32_t cursor_x = to.x;
    if (rect_holds(to.clip, cursor_x, to.y)) {
        self->canvas.cursor_x = cursor_x;
        self->canvas.cursor_y = to.y;
    }
    draw_text(line, &to, lmsg_slice_after(text, cursor), cursor);
    draw_hint(line, &to);
    if (line->completion.listed && line->completion.candidates.count > 0) {
        const lmsg_slice word =
            lmsg_slice_after(lmsg_slice_first(text, cursor), line->completion.start);
        draw_candidates(self, above, cursor_x - text_width(word, cursor_x));
    }
}
