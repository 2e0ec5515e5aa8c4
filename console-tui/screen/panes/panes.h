/* The parts of the screen. Each draws itself afresh on the console's canvas. */
#ifndef MSGCON_SCREEN_PANES_PANES_H
#define MSGCON_SCREEN_PANES_PANES_H

#include "filter/filter.h"
#include "model/viewport.h"
#include "screen/keys.h"
#include "screen/terminal/canvas.h"

/* ---- layout.c ---- */

void panes_draw(console *self);
void panes_free(console *self);

/* ---- widgets.c ---- */

typedef struct short_text {
    char text[48];
} short_text;

short_text count_in_full(uint64_t count);  /* 89,710 */
short_text count_in_brief(uint64_t count); /* 90k */
short_text number_in_brief(double number); /* four digits or so */

void hotspot_add(console *self, rect area, action *run, int32_t argument);

/* Makes what a pen has written since a column clickable. */
void hotspot_since(console *self, const pen *after, int32_t x, action *run, int32_t argument);

/* Takes a row off the top of a pane for a rule with a title. The pen stands after the title. */
pen title_draw(console *self, rect *area, lmsg_slice title, bool focused);

/* A few lines in the middle of an empty pane; the first is the headline. */
void placard_draw(console *self, rect area, const char *lines);

/* Writes the name of the game that commands go to, or "all". */
void target_draw(const console *self, pen *to);

ink channel_ink(const kind *of);

/* ---- bars.c, status.c ---- */

void header_draw(console *self, rect area);
void levels_draw(console *self, rect area);
void status_draw(console *self, rect area);
void hints_draw(console *self, rect area);

/* ---- advice.c ---- */

/* Takes rows off the bottom of the log, if there is something to say about its filter. */
void advice_draw(console *self, rect *area);

/* ---- log_pane.c, record_text.c ---- */

void log_draw(console *self, rect area);

/* Lays the log out as it would be drawn now, and returns its current row or null. */
const placed_row *log_lay_out(console *self);

/* Reads the current row's record. Null if there is none. */
const kind *log_current_record(console *self, lmsg_record *record);

/* Draws what a record says, with the search's matches marked. */
void record_text_draw(console *self, pen *to, const kind *of, const lmsg_record *record);

/* What a command, a reply or a notice says, or else what filters see. It may lie in `scratch`. */
lmsg_slice record_text(const kind *of, const lmsg_record *record, lmsg_buffer *scratch);

ink value_ink(lmsg_slice value, bool quoted);

/* ---- log_actions.c, record_actions.c ---- */

/* Each leaves things as they were, and is false, if the text is wrong. */
bool log_set_filter(console *self, lmsg_slice text, filter_error *error);
bool log_set_search(console *self, lmsg_slice text, filter_error *error);

void log_find_nearest(console *self);
void log_go_to_frame(console *self, uint64_t frame);
bool log_start_export(console *self, lmsg_slice path);

/* Each works for a slice of time, and says whether there is more to do. */
bool log_continue_seek(console *self);
bool log_continue_export(console *self);

/* ---- The other panes ---- */

void detail_draw(console *self, rect area);
void channels_draw(console *self, rect area);
void variables_draw(console *self, rect area);
void watches_draw(console *self, rect area);
void watches_toggle(console *self, lmsg_slice name);
void chart_draw(console *self, rect area);
void games_pane_open(console *self);
void games_pane_refresh(console *self);
void games_pane_draw(console *self, rect area);
void help_draw(console *self, rect area);

#endif
