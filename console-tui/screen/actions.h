/* Everything that a key or a click can do. Each is defined beside what it acts on. */
#ifndef MSGCON_SCREEN_ACTIONS_H
#define MSGCON_SCREEN_ACTIONS_H

#include "screen/keys.h"

/* input.c */
action focus_move;   /* by a movement */
action focus_toggle; /* to a key_context, or from it back to the log */
action quit;
action suspend;
action repaint;
action toggle_mouse;

/* panes/log_actions.c */
action log_move;
action log_follow;
action log_click; /* on the row that starts at this y */
action log_back_out;
action set_level;
action change_level;
action search_again; /* in a direction */
action seek_warning; /* likewise */
action cycle_time;
action toggle_frame_column;
action toggle_thread_column;
action toggle_wrapping;
action toggle_folding;
action toggle_detail;
action scroll_detail;

/* panes/record_actions.c */
action record_open_source;
action record_copy;
action record_resend;

/* panes/channels_pane.c */
action channel_move;
action channel_click; /* on a node, by its index */
action channel_toggle;
action channel_alone;
action channel_show_all;
action channel_set_level;
action channel_close;

/* panes/variables_pane.c */
action variable_move;
action variable_click;
action variable_edit;
action variable_toggle;
action variable_reset;
action variable_watch;

/* panes/watches_pane.c */
action watch_move;
action watch_click;
action watch_remove;

/* panes/games_pane.c */
action game_move;
action game_click;
action game_mark;
action game_attach;

/* panes/help_pane.c */
action help_move;

/* prompt/ */
action open_prompt; /* of a prompt_kind */
action prompt_edit; /* by an edit */
action prompt_accept;
action prompt_cancel;
action prompt_interrupt;
action prompt_complete; /* in a direction */
action prompt_browse;   /* likewise */
action prompt_search_history;
action run_binding; /* of a function key, by its number */
action cycle_target;

#endif
