/* The game's variables. A change is an ordinary command, so it shows in the log. */
#include "screen/actions.h"
#include "screen/games/games.h"
#include "screen/panes/panes.h"
#include "screen/state.h"

enum {
    VALUE_WIDTH = 16,
    SUMMARY_WIDTH = 18,
};

static bool is_listed(const console *self, const variable *each) {
    lmsg_slice wanted = lmsg_buffer_slice(&self->variable_search);
    if (lmsg_slice_starts_with(wanted, LMSG_SLICE("*"))) {
        wanted = lmsg_slice_after(wanted, 1);
        if (!each->changed) {
            return false;
        }
    }
    return text_contains_blind(each->name, wanted) || text_contains_blind(each->help, wanted);
}

/* The next listed variable from *position on, or null. */
static const variable *next_listed(const console *self, size_t *position) {
    const source *game = games_current(self);
    while (game && *position < game->catalog.variable_count) {
        const variable *each = &game->catalog.variables[(*position)++];
        if (is_listed(self, each)) {
            return each;
        }
    }
    return nullptr;
}

static size_t count_listed(const console *self) {
    size_t count = 0;
    for (size_t position = 0; next_listed(self, &position);) {
        count++;
    }
    return count;
}

static const variable *listed_at(const console *self, size_t index, size_t *position) {
    const variable *found = next_listed(self, position);
    for (; found && index > 0; index--) {
        found = next_listed(self, position);
    }
    return found;
}

static const variable *chosen(const console *self) {
    size_t position = 0;
    return listed_at(self, self->variable_cursor.index, &position);
}

void variable_move(console *self, int32_t argument) {
    list_move(&self->variable_cursor, (movement)argument, count_listed(self));
}

void variable_click(console *self, int32_t argument) {
    if (self->variable_cursor.index == (size_t)argument && !self->prompt.kind) {
        variable_edit(self, 0);
    }
    self->variable_cursor.index = (size_t)argument;
}

/* Starts a command on the chosen variable in the scratch buffer. Null if there is none to change.
 */
static const variable *begin_command(console *self, const char *verb) {
    const variable *target = chosen(self);
    if (target && target->read_only) {
        console_say(self, LEVEL_INFO, "%.*s is read-only", LMSG_SLICE_ARGUMENTS(target->name));
        return nullptr;
    }
    if (target) {
        lmsg_buffer_clear(&self->scratch);
        lmsg_buffer_printf(&self->scratch, "%s ", verb);
        lmsg_words_quote(&self->scratch, target->name);
    }
    return target;
}

void variable_edit(console *self, [[maybe_unused]] int32_t argument) {
    const variable *target = begin_command(self, "set");
    if (target) {
        lmsg_buffer_append_char(&self->scratch, ' ');
        const size_t value_start = self->scratch.length;
        lmsg_words_quote(&self->scratch, target->value);
        prompt_offer(self, PROMPT_ONE_COMMAND, lmsg_buffer_slice(&self->scratch));
        self->prompt.editor.selected = self->scratch.length - value_start;
    }
}

void variable_toggle(console *self, [[maybe_unused]] int32_t argument) {
    if (begin_command(self, "toggle")) {
        games_send(self, lmsg_buffer_slice(&self->scratch));
    }
}

void variable_reset(console *self, [[maybe_unused]] int32_t argument) {
    if (begin_command(self, "reset")) {
        games_send(self, lmsg_buffer_slice(&self->scratch));
    }
}

void variable_watch(console *self, [[maybe_unused]] int32_t argument) {
    const variable *target = chosen(self);
    text_list names = {};
    if (target && !target->is_text) {
        watches_name_value(&names, target->name, target->value);
    }
    if (target && names.count == 0) {
        console_say(self, LEVEL_INFO, "only a number or a bool can be watched");
    }
    for (size_t i = 0; i < names.count; i++) {
        watches_toggle(self, names.items[i]);
    }
    texts_free(&names);
}

static void draw_variable(pen *to, const variable *each, int32_t name_width) {
    pen_bold(to, INK_WARN, each->changed ? LMSG_SLICE(" * ") : LMSG_SLICE("   "));
    pen_column(to, each->read_only ? INK_FAINT : INK_PLAIN, each->name, name_width);
    to->x += 2;
    to->style.bold = each->changed;
    pen_column(to, each->changed ? INK_WARN : value_ink(each->value, each->is_text), each->value,
               VALUE_WIDTH);
    to->style.bold = false;
    to->x++;
    if (pen_right(to) - to->x > 3 * SUMMARY_WIDTH) {
        pen_column(to, INK_HUE, each->summary, SUMMARY_WIDTH);
        to->x++;
    }
    pen_column(to, INK_FAINT, each->help, pen_right(to) - to->x - 1);
}

static void draw_title(console *self, rect *area, size_t count) {
    pen to = title_draw(self, area, LMSG_SLICE("variables"), true);
    pen_printf(&to, INK_FAINT, "%s ", count_in_full(count).text);
    if (self->variable_search.length > 0) {
        pen_text(&to, INK_FAINT, "with ");
        pen_write(&to, INK_ACCENT, lmsg_buffer_slice(&self->variable_search));
        pen_text(&to, INK_FAINT, " ");
    }
    const variable *current = chosen(self);
    if (current) {
        pen_glyph(&to, INK_FAINT, GLYPH_RULE, 2);
        pen_text(&to, INK_FAINT, " ");
        pen_write(&to, INK_FAINT, current->summary);
        if (!current->read_only) {
            pen_text(&to, INK_FAINT, ", default ");
            pen_write(&to, INK_FAINT, current->default_value);
        }
        pen_text(&to, INK_FAINT, " ");
    }
}

void variables_draw(console *self, rect area) {
    list_cursor *cursor = &self->variable_cursor;
    const size_t count = count_listed(self);
    list_fit(cursor, count, area.height - 1);
    draw_title(self, &area, count);
    if (count == 0) {
        placard_draw(self, area,
                     source_is_live(games_current(self)) ? "No variables" : "No game is running");
    }
    int32_t name_width = 0;
    for (int drawing = 0; drawing < 2; drawing++) {
        size_t position = 0;
        const variable *each = listed_at(self, cursor->top, &position);
        for (int32_t row = 0; each && row < area.height;
             row++, each = next_listed(self, &position)) {
            const size_t index = cursor->top + (size_t)row;
            pen to = pen_at(&self->canvas, area, row);
            name_width = LMSG_MAX(name_width, text_width(each->name, area.width / 2));
            if (drawing) {
                pen_fill(&to, index == cursor->index ? PAPER_SELECTED : PAPER_NONE);
                hotspot_add(self, to.clip, variable_click, (int32_t)index);
                draw_variable(&to, each, name_width);
            }
        }
    }
}
