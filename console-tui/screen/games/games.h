/* The games and files that the console reads, as the rest of it sees them. */
#ifndef MSGCON_SCREEN_GAMES_GAMES_H
#define MSGCON_SCREEN_GAMES_GAMES_H

#include "model/notes.h"
#include "model/texts.h"
#include "screen/console.h"
#include "screen/games/source.h"

/* ---- sources.c ---- */

/* Ends the console if a file cannot be opened. */
void games_open(console *self, const console_options *options);
void games_close(console *self);

/* Attaches to the games with these pids, and lets go of all other sources. */
void games_attach(console *self, const text_list *pids);

/* A few times a second. */
void games_tick(console *self);

/* The source that completion and the variables pane ask: the target, or the first. May be null. */
source *games_current(const console *self);

/* Whether commands go to this source. */
bool games_is_target(const console *self, const source *which);

/* ---- intake.c ---- */

/* Stores the lines whose turn has come. True if others wait for time to pass. */
bool games_merge(console *self);

/* Stores a note for each line of a text, at once. */
void games_note(source *about, note_type type, uint8_t level, lmsg_slice text);

/* ---- files.c ---- */

/* Reads for a slice of time. False if there is nothing more to read for now. */
bool games_read_files(console *self);

/* ---- commands.c ---- */

/* Sends each line of the text to the target. False, with a message, if no game can take it. */
bool games_send(console *self, lmsg_slice text);

/* Sends one line to one game. */
bool games_send_to(console *self, source *to, lmsg_slice line);

/* ---- variables.c ---- */

/* Asks now for what the open panes show of a game's catalog. */
void games_refresh_catalogs(console *self);

/* Asks for it if it is due, and for the values of watched variables. */
void games_poll_variables(source *from);

/* ---- newcomer.c ---- */

/* A few times a second. Notes a game that has started beside those that are attached. */
void games_look_for_newcomer(console *self);

/* ---- recall.c ---- */

/* Brings back a game's last level, filter and watches, and writes them down. */
void games_recall(source *attached);
void games_remember(console *self);

#endif
