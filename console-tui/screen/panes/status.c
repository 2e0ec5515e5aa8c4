/* The two rows at the bottom: what the view holds, and the keys to press. */
#include "screen/actions.h"
#include "screen/games/games.h"
#include "screen/panes/panes.h"
#include "screen/state.h"

enum {
    SLOW_COMMAND_MS = 200,
    LABEL_WIDTH = 16,
};

static void draw_following(console *self, pen *bar) {
    const viewport *port = &self->log.viewport;
    const uint64_t unseen = port->following ? 0 : view_count(&self->view, port->unseen);
    short_text label = {" follow "};
    if (unseen > 0) {
        snprintf(label.text, sizeof label.text, " %.26s new, End follows ",
                 count_in_full(unseen).text);
    } else if (!port->following) {
        label = (short_text){" End follows "};
    }
    pen to = pen_take_right(bar, (int32_t)strlen(label.text));
    to.style.paper = unseen > 0 ? PAPER_MATCH : PAPER_SELECTED;
    pen_text(&to, port->following ? INK_GOOD : INK_PLAIN, label.text);
    hotspot_add(self, to.clip, log_follow, 0);
}

static void draw_count(console *self, pen *bar) {
    char text[160];
    short_text progress = {""};
    if (self->swept < 100) {
        snprintf(progress.text, sizeof progress.text, " (%u%%)", self->swept);
    }
    const int length = snprintf(text, sizeof text, " %s of %s shown%s  ",
                                count_in_full(view_total(&self->view).shown).text,
                                count_in_full(self->store.kinds.line_count).text, progress.text);
    pen to = pen_take_right(bar, length);
    pen_text(&to, INK_FAINT, text);
}

/* False if none has been running for long. */
static bool draw_running_command(const console *self, pen *to) {
    for (size_t i = 0; i < self->source_count; i++) {
        const command *first = self->sources[i]->commands;
        const uint64_t taken_ms = first ? uv_now(&self->loop) - first->sent_ms : 0;
        if (taken_ms >= SLOW_COMMAND_MS) {
            const lmsg_slice line = lmsg_slice_of(first->line);
            pen_printf(to, INK_WARN, "running %.1f s ", (double)taken_ms / 1000);
            pen_column(to, INK_PLAIN, line, LMSG_MIN(text_width(line, 25), 24));
            pen_text(to, INK_FAINT, "  ");
            pen_write(to, INK_FAINT, lmsg_buffer_slice(&first->progress));
            pen_text(to, INK_FAINT, "  ");
            return true;
        }
    }
    return false;
}

static void draw_losses(const store *lines, pen *to) {
    if (lines->first_line > 0) {
        pen_printf(to, INK_WARN, "oldest %s dropped", count_in_brief(lines->first_line).text);
        pen_printf(to, INK_FAINT, " (%s)  ",
                   lines->changed_end > 0 ? "the file changed"
                   : lines->spool.error   ? uv_strerror(lines->spool.error)
                                          : "spool full");
    }
    if (lines->refused > 0) {
        pen_printf(to, INK_ERROR, "no memory for %s lines  ", count_in_full(lines->refused).text);
    }
}

static void draw_setting(console *self, pen *to, const char *label, lmsg_slice text,
                         prompt_kind editor_kind) {
    const int32_t start = to->x;
    if (text.length > 0) {
        pen_printf(to, INK_FAINT, "%s ", label);
        pen_write(to, INK_ACCENT, text);
        pen_text(to, INK_FAINT, "  ");
        hotspot_since(self, to, start, open_prompt, (int32_t)editor_kind);
    }
}

static void draw_newcomer(console *self, pen *to) {
    const int32_t start = to->x;
    if (self->newcomer.pid != 0) {
        pen_printf(to, INK_WARN, "%.*s %u started", LABEL_WIDTH, self->newcomer.name,
                   self->newcomer.pid);
        pen_text(to, INK_FAINT, "; ");
        pen_text(to, INK_ACCENT, "p");
        pen_text(to, INK_PLAIN, " picks games  ");
        hotspot_since(self, to, start, focus_toggle, CONTEXT_GAMES);
    }
}

static void draw_state(console *self, pen *to) {
    if (self->export.active) {
        pen_printf(to, INK_WARN, "saving %s lines  ", count_in_brief(self->export.written).text);
    }
    if (self->log.seek.active) {
        pen_text(to, INK_WARN, "searching  ");
    }
    draw_losses(&self->store, to);
    const size_t hidden = channels_count_hidden(&self->store.kinds.channels);
    if (hidden > 0) {
        pen_printf(to, INK_WARN, "%zu hidden  ", hidden);
    }
    draw_setting(self, to, "filter:", lmsg_buffer_slice(&self->log.filter_text), PROMPT_FILTER);
    draw_setting(self, to, "search:", lmsg_buffer_slice(&self->log.search_text), PROMPT_SEARCH);
    draw_newcomer(self, to);
    if (self->source_count > 1 && self->sources[0]->client) {
        const int32_t start = to->x;
        pen_text(to, INK_FAINT, "commands go to ");
        target_draw(self, to);
        pen_text(to, INK_FAINT, " (Ctrl-X)");
        hotspot_since(self, to, start, cycle_target, 0);
    }
}

void status_draw(console *self, rect area) {
    pen to = pen_at(&self->canvas, area, 0);
    pen_fill(&to, PAPER_BAR);
    pen_text(&to, INK_PLAIN, " ");
    bool is_taken = true;
    if (self->prompt.kind && self->prompt.error.length > 0) {
        pen_write(&to, INK_ERROR, lmsg_buffer_slice(&self->prompt.error));
    } else if (self->message.length > 0) {
        const uint8_t level = self->message_level;
        pen_write(&to, level > LEVEL_INFO ? theme_level_ink(level) : INK_PLAIN,
                  lmsg_buffer_slice(&self->message));
    } else {
        is_taken = draw_running_command(self, &to);
    }
    draw_following(self, &to);
    draw_count(self, &to);
    if (!is_taken) {
        draw_state(self, &to);
    }
}

static void draw_hint(console *self, pen *to, const char *name, lmsg_slice label) {
    const int32_t start = to->x;
    const int32_t width = LMSG_MIN(text_width(label, LABEL_WIDTH + 1), LABEL_WIDTH);
    int32_t argument;
    const key_binding *binding = keys_find(self->focus, lmsg_slice_of(name), &argument);
    if (binding && start + (int32_t)strlen(name) + width + 2 <= pen_right(to)) {
        to->x++;
        pen_bold(to, INK_ACCENT, lmsg_slice_of(name));
        to->x++;
        pen_column(to, INK_FAINT, label, width);
        hotspot_since(self, to, start, binding->run, argument);
        to->x++;
    }
}

static void draw_log_hints(console *self, pen *to) {
    if (self->log.shows_detail) {
        draw_hint(self, to, "o", LMSG_SLICE("open source"));
        draw_hint(self, to, "y", LMSG_SLICE("copy"));
        draw_hint(self, to, "s", LMSG_SLICE("send again"));
        draw_hint(self, to, "Esc", LMSG_SLICE("close"));
    } else if (self->log.search) {
        draw_hint(self, to, "n", LMSG_SLICE("next"));
        draw_hint(self, to, "N", LMSG_SLICE("previous"));
        draw_hint(self, to, "Esc", LMSG_SLICE("end search"));
    } else if (self->log.filter_text.length > 0) {
        draw_hint(self, to, "Esc", LMSG_SLICE("clear filter"));
    }
}

void hints_draw(console *self, rect area) {
    pen to = pen_at(&self->canvas, area, 0);
    if (self->focus == CONTEXT_LOG) {
        draw_log_hints(self, &to);
    }
    for (size_t i = 0; i < key_hint_count; i++) {
        if (key_hints[i].context == self->focus) {
            draw_hint(self, &to, key_hints[i].key, lmsg_slice_of(key_hints[i].label));
        }
    }
}
