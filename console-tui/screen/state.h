/* All that the console holds, and what every part of it may ask of the whole. */
#ifndef MSGCON_SCREEN_STATE_H
#define MSGCON_SCREEN_STATE_H

#include "model/catalog.h"
#include "model/completion.h"
#include "model/export.h"
#include "model/history.h"
#include "model/notes.h"
#include "model/seek.h"
#include "model/viewport.h"
#include "model/watches.h"
#include "print/clock.h"
#include "recovery/games.h"
#include "screen/console.h"
#include "screen/games/source.h"
#include "screen/keys.h"
#include "screen/panes/list.h"
#include "screen/prompt/prompt.h"
#include "screen/terminal/terminal.h"
#include "screen/terminal/tty.h"

enum {
    SOURCE_LIMIT = 64,
    HOTSPOT_LIMIT = 1024,
    SLICE_NS = 4 * 1000 * 1000, /* the longest that one job may keep a key waiting */
};

/* msgcon's exit codes, as far as the console gives them. */
enum {
    EXIT_USAGE = 2,
    EXIT_NO_GAME = 3,
};

typedef enum time_style {
    TIME_CLOCK,
    TIME_SINCE_START,
    TIME_DELTA,
    TIME_STYLE_COUNT,
} time_style;

/* The widths of the log's columns; 0 for one that is left out. */
typedef struct log_columns {
    bool time;
    int32_t game;
    int32_t frame;
    int32_t thread;
    int32_t channel;
} log_columns;

typedef struct log_pane {
    viewport viewport;
    rect area; /* empty while another pane has its place */
    log_columns columns;
    local_clock clock;
    time_style time;
    bool shows_frame;
    bool shows_thread;
    bool wraps;
    bool shows_detail;
    int32_t sideways;
    int32_t detail_top;
    lmsg_buffer filter_text; /* of the filter in force */
    bool filter_is_recalled; /* from the last session, and not touched since */
    lmsg_buffer search_text;
    filter *search;
    seek seek;
    const char *seek_failure; /* what to say if it finds nothing */
} log_pane;

/* Where one of the first game's runs begins. */
typedef struct run_start {
    uint64_t line;
    int64_t unix_us;
} run_start;

/* The latest running game that the user has not been offered. */
typedef struct newcomer {
    int64_t since_unix_ns; /* when the console opened, or the picker last showed */
    uint64_t next_look_ms;
    uint32_t pid; /* 0 if there is none */
    char name[LMSG_NAME_LIMIT + 1];
} newcomer;

/* A part of the screen that does something when it is clicked. */
typedef struct hotspot {
    rect area;
    action *run;
    int32_t argument;
} hotspot;

struct console {
    const console_options *options;
    uv_loop_t loop;
    uv_timer_t frame_timer;
    uv_timer_t tick_timer;
    uv_idle_t worker;
    tty *tty;
    canvas canvas;
    uint64_t drawn_ms;
    uint32_t swept; /* the percentage of the view that is judged */
    bool counted;   /* so are the lines that it withholds */
    bool lent;      /* an editor has the terminal */
    bool ending;
    int status;
    lmsg_buffer farewell; /* printed once the terminal is restored */

    store store;
    view view;
    watch_list watches;
    export_job export;
    source *sources[SOURCE_LIMIT];
    size_t source_count;
    size_t target; /* the source that commands go to; the count for all */
    run_start *runs;
    size_t run_count;
    size_t run_capacity;

    settings config;
    settings games_file;
    settings history_file;
    bool view_is_users;     /* the level or the filter has been set in this run */
    bool has_unsaved_state; /* or a watch, since the last write */

    key_context focus;
    log_pane log;
    prompt prompt;
    bool sidebar_closed;
    list_cursor channel_cursor;
    const channel_node *chosen_channel;
    list_cursor variable_cursor;
    lmsg_buffer variable_search;
    list_cursor watch_cursor;
    list_cursor help_cursor;
    list_cursor game_cursor;
    lmsg_games games;
    text_list marked_games; /* by pid */
    newcomer newcomer;

    bool mouse_is_off;
    bool pasting;
    uint32_t last_pasted;
    lmsg_buffer held_keys; /* typed after a Tab that waits for the game */
    hotspot hotspots[HOTSPOT_LIMIT];
    size_t hotspot_count;
    lmsg_buffer message;
    uint8_t message_level;
    uint64_t message_until_ms;
    lmsg_buffer scratch; /* for one function at a time */
};

/* Asks for the screen to be drawn: soon if lines have come that may show, else in a while. */
void console_redraw(console *self, bool soon);

/* Says that there is work to do between keys: a file to read, a seek, an export. */
void console_wake(console *self);

/* Shows a message in the status line for a while. */
void console_say(console *self, uint8_t level, const char *format, ...) LMSG_PRINTF_LIKE(3, 4);

/* Ends the console with an exit code, and with an error unless `message` is null. */
void console_end(console *self, int status, const char *message);

/* Judges the lines that are off the screen, and then counts those that are withheld. */
void console_sweep(console *self, uint64_t deadline);

/* When a job that starts now must give way. */
uint64_t console_deadline(void);

#endif
