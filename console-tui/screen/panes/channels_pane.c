/* The channel tree beside the log. */
#include "screen/actions.h"
#include "screen/games/games.h"
#include "screen/panes/panes.h"
#include "screen/state.h"
#include "text/escape.h"

enum {
    COUNT_WIDTH = 6,
    INDENT_LIMIT = 4,
};

/* The node on the next row: those below a collapsed one have none. */
static size_t next_index(const channel_tree *tree, size_t index) {
    return tree->nodes[index]->collapsed ? channels_end_of(tree, index) : index + 1;
}

static size_t index_at_row(const channel_tree *tree, size_t row) {
    size_t index = 0;
    for (; row > 0 && index < tree->count; row--) {
        index = next_index(tree, index);
    }
    return index;
}

/* The cursor stays with its node as others appear. Returns the number of rows. */
static size_t place_cursor(console *self) {
    const channel_tree *tree = &self->store.kinds.channels;
    size_t rows = 0;
    for (size_t index = 0; index < tree->count; index = next_index(tree, index), rows++) {
        if (tree->nodes[index] == self->chosen_channel) {
            self->channel_cursor.index = rows;
        }
    }
    return rows;
}

/* False if the tree is empty. */
static bool chosen_index(console *self, size_t *index) {
    const channel_tree *tree = &self->store.kinds.channels;
    place_cursor(self);
    *index = index_at_row(tree, self->channel_cursor.index);
    self->chosen_channel = *index < tree->count ? tree->nodes[*index] : nullptr;
    return self->chosen_channel;
}

void channel_move(console *self, int32_t argument) {
    const channel_tree *tree = &self->store.kinds.channels;
    size_t index;
    list_move(&self->channel_cursor, (movement)argument, place_cursor(self));
    self->chosen_channel = nullptr;
    if (chosen_index(self, &index) && argument >= MOVE_LEFT) {
        tree->nodes[index]->collapsed =
            argument == MOVE_LEFT && channels_end_of(tree, index) > index + 1;
    }
}

void channel_toggle(console *self, [[maybe_unused]] int32_t argument) {
    channel_tree *tree = &self->store.kinds.channels;
    size_t index;
    if (chosen_index(self, &index)) {
        channels_hide(tree, index, channels_showing(tree, index) == CHANNEL_SHOWN);
        view_changed(&self->view);
    }
}

void channel_click(console *self, int32_t argument) {
    self->chosen_channel = self->store.kinds.channels.nodes[argument];
    channel_toggle(self, 0);
}

void channel_alone(console *self, [[maybe_unused]] int32_t argument) {
    size_t index;
    if (chosen_index(self, &index)) {
        channels_show_alone(&self->store.kinds.channels, index);
        view_changed(&self->view);
    }
}

void channel_show_all(console *self, [[maybe_unused]] int32_t argument) {
    channels_show_all(&self->store.kinds.channels);
    view_changed(&self->view);
}

void channel_set_level(console *self, [[maybe_unused]] int32_t argument) {
    size_t index;
    if (chosen_index(self, &index)) {
        lmsg_buffer line = {};
        lmsg_buffer_clear(&self->scratch);
        lmsg_unescape(&self->scratch, self->chosen_channel->channel);
        lmsg_buffer_append_text(&line, "level ");
        lmsg_words_quote(&line, lmsg_buffer_slice(&self->scratch));
        lmsg_buffer_append_char(&line, ' ');
        prompt_offer(self, PROMPT_ONE_COMMAND, lmsg_buffer_slice(&line));
        prompt_complete(self, FORWARD);
        lmsg_buffer_free(&line);
    }
}

void channel_close(console *self, [[maybe_unused]] int32_t argument) {
    self->sidebar_closed = true;
    self->focus = CONTEXT_LOG;
}

static void draw_node(console *self, pen *to, size_t index) {
    static const char *const marks[] = {" [x] ", " [-] ", " [ ] "};
    const channel_node *node = self->store.kinds.channels.nodes[index];
    const channel_showing showing = channels_showing(&self->store.kinds.channels, index);
    pen count = pen_take_right(to, COUNT_WIDTH);
    pen_printf(&count, INK_FAINT, "%*s", COUNT_WIDTH - 1, count_in_brief(node->count).text);

    const source *game = games_current(self);
    const uint8_t level =
        game && !node->type.length ? catalog_channel_level(&game->catalog, node->channel) : 0;
    if (level > 0) {
        pen recorded = pen_take_right(to, (int32_t)strlen(lmsg_level_name(level)) + 2);
        pen_printf(&recorded, theme_level_ink(level), " %s+", lmsg_level_name(level));
    }
    pen_text(to, INK_FAINT, marks[showing]);
    to->x += 2 * (int32_t)LMSG_MIN(node->depth, INDENT_LIMIT);
    const ink colour = showing == CHANNEL_HIDDEN ? INK_FAINT
                       : node->type.length       ? INK_PLAIN
                                                 : theme_hue(node->family);
    const int32_t room = pen_right(to) - to->x - node->collapsed;
    pen_column(to, colour, node->label, LMSG_MIN(text_width(node->label, room + 1), room));
    pen_text(to, INK_FAINT, node->collapsed ? "+" : "");
}

void channels_draw(console *self, rect area) {
    const channel_tree *tree = &self->store.kinds.channels;
    const bool focused = self->focus == CONTEXT_CHANNELS;
    for (int32_t row = 0; row < area.height; row++) {
        pen edge = pen_at(&self->canvas, area, row);
        edge.x += area.width - 1;
        pen_glyph(&edge, INK_FAINT, GLYPH_DIVIDER, 1);
    }
    area.width--;
    const pen title = title_draw(self, &area, LMSG_SLICE("channels"), focused);
    hotspot_add(self, title.clip, focus_toggle, CONTEXT_CHANNELS);
    list_fit(&self->channel_cursor, place_cursor(self), area.height);
    size_t index = index_at_row(tree, self->channel_cursor.top);
    for (int32_t row = 0; row < area.height && index < tree->count; row++) {
        pen to = pen_at(&self->canvas, area, row);
        if (focused && self->channel_cursor.top + (size_t)row == self->channel_cursor.index) {
            pen_fill(&to, PAPER_SELECTED);
        }
        hotspot_add(self, to.clip, channel_click, (int32_t)index);
        draw_node(self, &to, index);
        index = next_index(tree, index);
    }
}
