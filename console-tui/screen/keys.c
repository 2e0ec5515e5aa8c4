/* The table of keys. */
#include "screen/keys.h"

#include "model/bits.h"
#include "screen/actions.h"
#include "screen/panes/list.h"
#include "screen/prompt/prompt.h"

const key_binding key_bindings[] = {
    {CONTEXT_MOVING, MOVE_UP, "Up k", focus_move, "Up a line; stops following"},
    {CONTEXT_MOVING, MOVE_DOWN, "Down j", focus_move, "Down a line"},
    {CONTEXT_MOVING, MOVE_PAGE_UP, "PgUp Ctrl-B", focus_move, "Up a page"},
    {CONTEXT_MOVING, MOVE_PAGE_DOWN, "PgDn Ctrl-F", focus_move, "Down a page"},
    {CONTEXT_MOVING, MOVE_HALF_UP, "Ctrl-U", focus_move, "Up half a page"},
    {CONTEXT_MOVING, MOVE_HALF_DOWN, "Ctrl-D", focus_move, "Down half a page"},
    {CONTEXT_MOVING, MOVE_TOP, "Home g", focus_move, "To the first line"},
    {CONTEXT_MOVING, MOVE_BOTTOM, "End G", focus_move, "To the last line, and follow"},
    {CONTEXT_MOVING, MOVE_LEFT, "Left h", focus_move, "Scroll left; collapse a channel"},
    {CONTEXT_MOVING, MOVE_RIGHT, "Right l", focus_move, "Scroll right; expand a channel"},

    {CONTEXT_ANYWHERE, 0, "0..5", set_level, "Set the level, from trace to fatal"},
    {CONTEXT_ANYWHERE, 1, "+ =", change_level, "Raise the level: show less"},
    {CONTEXT_ANYWHERE, -1, "-", change_level, "Lower the level: show more"},
    {CONTEXT_ANYWHERE, PROMPT_FILTER, "f", open_prompt, "Edit the filter"},
    {CONTEXT_ANYWHERE, PROMPT_COMMAND, ":", open_prompt, "Open the command line"},
    {CONTEXT_ANYWHERE, CONTEXT_CHANNELS, "c", focus_toggle, "Channels"},
    {CONTEXT_ANYWHERE, CONTEXT_VARIABLES, "v", focus_toggle, "Variables"},
    {CONTEXT_ANYWHERE, PROMPT_WATCH, "w", open_prompt, "Watch a plot, variable or field"},
    {CONTEXT_ANYWHERE, CONTEXT_CHART, "W", focus_toggle, "Chart the watches"},
    {CONTEXT_ANYWHERE, CONTEXT_GAMES, "p", focus_toggle, "Pick games"},
    {CONTEXT_ANYWHERE, 0, "Ctrl-X", cycle_target, "Command the next game, or all"},
    {CONTEXT_ANYWHERE, PROMPT_FUNCTION_KEY, "b", open_prompt, "Bind a command to a function key"},
    {CONTEXT_ANYWHERE, 0, "F1..F12", run_binding, "Run the bound command"},
    {CONTEXT_ANYWHERE, 0, "m", toggle_mouse, "Release the mouse, to select text"},
    {CONTEXT_ANYWHERE, CONTEXT_LOG, "Esc", focus_toggle, "Back to the log"},
    {CONTEXT_ANYWHERE, CONTEXT_HELP, "?", focus_toggle, "List the keys"},
    {CONTEXT_ANYWHERE, 0, "Ctrl-L", repaint, "Repaint the screen"},
    {CONTEXT_ANYWHERE, 0, "Ctrl-Z", suspend, "Suspend"},
    {CONTEXT_ANYWHERE, 0, "q Ctrl-C", quit, "Quit the console"},

    {CONTEXT_LOG, 0, "F Space", log_follow, "Stop or start following"},
    {CONTEXT_LOG, PROMPT_SEARCH, "/", open_prompt, "Search for text or a /pattern/"},
    {CONTEXT_LOG, FORWARD, "n", search_again, "Next match"},
    {CONTEXT_LOG, BACKWARD, "N", search_again, "Previous match"},
    {CONTEXT_LOG, FORWARD, "e", seek_warning, "Next warning or error"},
    {CONTEXT_LOG, BACKWARD, "E", seek_warning, "Previous warning or error"},
    {CONTEXT_LOG, PROMPT_FRAME, "@", open_prompt, "Go to a frame"},
    {CONTEXT_LOG, 0, "t", cycle_time, "Time: clock, since start, delta"},
    {CONTEXT_LOG, 0, "#", toggle_frame_column, "Frame column"},
    {CONTEXT_LOG, 0, "T", toggle_thread_column, "Thread column"},
    {CONTEXT_LOG, 0, "r", toggle_wrapping, "Wrap long lines"},
    {CONTEXT_LOG, 0, "z", toggle_folding, "Unfold or fold repeated lines"},
    {CONTEXT_LOG, 0, "Enter", toggle_detail, "Details of the record"},
    {CONTEXT_LOG, FORWARD, "J", scroll_detail, "Scroll the details down"},
    {CONTEXT_LOG, BACKWARD, "K", scroll_detail, "Scroll the details up"},
    {CONTEXT_LOG, 0, "o", record_open_source, "Open its source line in $EDITOR"},
    {CONTEXT_LOG, 0, "y", record_copy, "Copy it"},
    {CONTEXT_LOG, 0, "s", record_resend, "Edit it as a command, to send it"},
    {CONTEXT_LOG, PROMPT_SAVE, "S", open_prompt, "Save the shown lines as a log file"},
    {CONTEXT_LOG, 0, "Esc", log_back_out, "Close details, search, then filter"},

    {CONTEXT_CHANNELS, 0, "Space Enter", channel_toggle, "Hide or show"},
    {CONTEXT_CHANNELS, 0, "o", channel_alone, "Show only this one"},
    {CONTEXT_CHANNELS, 0, "a", channel_show_all, "Show all"},
    {CONTEXT_CHANNELS, 0, "L", channel_set_level, "Change its level in the game"},
    {CONTEXT_CHANNELS, 0, "c", channel_close, "Close the tree"},

    {CONTEXT_VARIABLES, PROMPT_VARIABLE_SEARCH, "/", open_prompt, "Search; * lists the changed"},
    {CONTEXT_VARIABLES, 0, "Enter", variable_edit, "Edit the value"},
    {CONTEXT_VARIABLES, 0, "Space", variable_toggle, "Toggle"},
    {CONTEXT_VARIABLES, 0, "r", variable_reset, "Reset to the default"},
    {CONTEXT_VARIABLES, 0, "w", variable_watch, "Watch, or stop watching"},

    {CONTEXT_CHART, 0, "d Delete", watch_remove, "Stop watching"},

    {CONTEXT_GAMES, 0, "Space", game_mark, "Mark, to merge with others"},
    {CONTEXT_GAMES, 0, "Enter", game_attach, "Attach to this and the marked"},

    {CONTEXT_HELP, MOVE_PAGE_DOWN, "Space", help_move, "Down a page"},
    {CONTEXT_HELP, CONTEXT_LOG, "q", focus_toggle, "Close this list"},

    {CONTEXT_PROMPT, 0, "Enter", prompt_accept, "Run or accept"},
    {CONTEXT_PROMPT, 0, "Esc Ctrl-G", prompt_cancel, "Close"},
    {CONTEXT_PROMPT, 0, "Ctrl-C", prompt_interrupt, "Clear the line, or close"},
    {CONTEXT_PROMPT, FORWARD, "Tab", prompt_complete, "Complete; again for the next"},
    {CONTEXT_PROMPT, BACKWARD, "Shift-Tab", prompt_complete, "The previous completion"},
    {CONTEXT_PROMPT, BACKWARD, "Up Ctrl-P", prompt_browse, "Older in the history"},
    {CONTEXT_PROMPT, FORWARD, "Down Ctrl-N", prompt_browse, "Newer in the history"},
    {CONTEXT_PROMPT, 0, "Ctrl-R", prompt_search_history, "Search the history"},
    {CONTEXT_PROMPT, EDIT_START, "Home Ctrl-A", prompt_edit, "To the start"},
    {CONTEXT_PROMPT, EDIT_END, "End Ctrl-E", prompt_edit, "To the end"},
    {CONTEXT_PROMPT, EDIT_LEFT, "Left Ctrl-B", prompt_edit, "Back a character"},
    {CONTEXT_PROMPT, EDIT_RIGHT, "Right Ctrl-F", prompt_edit, "Forward a character"},
    {CONTEXT_PROMPT, EDIT_WORD_LEFT, "Ctrl-Left Alt-b", prompt_edit, "Back a word"},
    {CONTEXT_PROMPT, EDIT_WORD_RIGHT, "Ctrl-Right Alt-f", prompt_edit, "Forward a word"},
    {CONTEXT_PROMPT, EDIT_DELETE_LEFT, "Backspace", prompt_edit, "Delete back"},
    {CONTEXT_PROMPT, EDIT_DELETE_RIGHT, "Delete Ctrl-D", prompt_edit, "Delete forward"},
    {CONTEXT_PROMPT, EDIT_KILL_TO_START, "Ctrl-U", prompt_edit, "Cut to the start"},
    {CONTEXT_PROMPT, EDIT_KILL_TO_END, "Ctrl-K", prompt_edit, "Cut to the end"},
    {CONTEXT_PROMPT, EDIT_KILL_TO_BLANK, "Ctrl-W", prompt_edit, "Cut back to a blank"},
    {CONTEXT_PROMPT, EDIT_KILL_WORD_LEFT, "Alt-Backspace", prompt_edit, "Cut back a word"},
    {CONTEXT_PROMPT, EDIT_KILL_WORD_RIGHT, "Alt-d", prompt_edit, "Cut forward a word"},
    {CONTEXT_PROMPT, EDIT_YANK, "Ctrl-Y", prompt_edit, "Put back what was cut"},
    {CONTEXT_PROMPT, EDIT_TRANSPOSE, "Ctrl-T", prompt_edit, "Swap two characters"},
    {CONTEXT_PROMPT, EDIT_UNDO, "Ctrl-_", prompt_edit, "Undo"},
};

const size_t key_binding_count = LMSG_COUNT_OF(key_bindings);

const key_hint key_hints[] = {
    {CONTEXT_LOG, ":", "command"},
    {CONTEXT_LOG, "f", "filter"},
    {CONTEXT_LOG, "/", "search"},
    {CONTEXT_LOG, "c", "channels"},
    {CONTEXT_LOG, "v", "variables"},
    {CONTEXT_LOG, "w", "watch"},
    {CONTEXT_LOG, "q", "quit"},
    {CONTEXT_LOG, "Enter", "details"},
    {CONTEXT_LOG, "E", "last warning"},
    {CONTEXT_LOG, "W", "chart"},
    {CONTEXT_LOG, "p", "games"},

    {CONTEXT_CHANNELS, "Space", "hide or show"},
    {CONTEXT_CHANNELS, "o", "only"},
    {CONTEXT_CHANNELS, "a", "all"},
    {CONTEXT_CHANNELS, "L", "level in game"},
    {CONTEXT_CHANNELS, "c", "close"},
    {CONTEXT_CHANNELS, "Esc", "back"},

    {CONTEXT_VARIABLES, "Enter", "edit"},
    {CONTEXT_VARIABLES, "Space", "toggle"},
    {CONTEXT_VARIABLES, "r", "reset"},
    {CONTEXT_VARIABLES, "w", "watch"},
    {CONTEXT_VARIABLES, "/", "search"},
    {CONTEXT_VARIABLES, "Esc", "back"},

    {CONTEXT_CHART, "Down", "next watch"},
    {CONTEXT_CHART, "w", "add"},
    {CONTEXT_CHART, "d", "remove"},
    {CONTEXT_CHART, "Esc", "back"},

    {CONTEXT_GAMES, "Enter", "attach"},
    {CONTEXT_GAMES, "Space", "mark several"},
    {CONTEXT_GAMES, "Esc", "back"},
    {CONTEXT_GAMES, "q", "quit"},

    {CONTEXT_HELP, "Space", "more"},
    {CONTEXT_HELP, "Esc", "back"},
};

const size_t key_hint_count = LMSG_COUNT_OF(key_hints);

const char *keys_context_title(key_context context) {
    static const char *const titles[CONTEXT_COUNT] = {
        [CONTEXT_MOVING] = "Moving",       [CONTEXT_ANYWHERE] = "Anywhere",
        [CONTEXT_LOG] = "The log",         [CONTEXT_CHANNELS] = "Channels",
        [CONTEXT_VARIABLES] = "Variables", [CONTEXT_CHART] = "The chart",
        [CONTEXT_GAMES] = "Games",         [CONTEXT_HELP] = "Help",
        [CONTEXT_PROMPT] = "Typing",
    };
    return titles[context];
}

/* A range such as "F1..F12" holds the names that are its letters and a number between its ends. */
static bool range_holds(const char *range, lmsg_slice name, int32_t *number) {
    const lmsg_slice letters = {range, strcspn(range, "0123456789")};
    lmsg_slice rest = lmsg_slice_of(range + letters.length);
    uint64_t low = 0;
    uint64_t high = 0;
    uint64_t value = 0;
    const bool holds = lmsg_slice_to_u64(lmsg_slice_split(&rest, '.'), &low) &&
                       lmsg_slice_to_u64(lmsg_slice_after(rest, 1 + letters.length), &high) &&
                       lmsg_slice_starts_with(name, letters) &&
                       lmsg_slice_to_u64(lmsg_slice_after(name, letters.length), &value) &&
                       value >= low && value <= high;
    *number = (int32_t)value;
    return holds;
}

static bool binds(const key_binding *binding, lmsg_slice name, int32_t *argument) {
    if (strstr(binding->keys, "..")) {
        return range_holds(binding->keys, name, argument);
    }
    *argument = binding->argument;
    for (lmsg_slice rest = lmsg_slice_of(binding->keys); rest.length > 0;) {
        if (lmsg_slice_equals(lmsg_slice_split(&rest, ' '), name)) {
            return true;
        }
    }
    return false;
}

const key_binding *keys_find(key_context focus, lmsg_slice name, int32_t *argument) {
    const key_context order[] = {focus, CONTEXT_ANYWHERE, CONTEXT_MOVING};
    for (size_t turn = 0; turn < LMSG_COUNT_OF(order); turn++) {
        for (size_t i = 0; i < key_binding_count; i++) {
            if (key_bindings[i].context == order[turn] && binds(&key_bindings[i], name, argument)) {
                return &key_bindings[i];
            }
        }
    }
    return nullptr;
}
