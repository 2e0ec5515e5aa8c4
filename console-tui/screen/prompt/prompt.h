/* The line at the bottom where things are typed: commands, the filter, a search and so on. */
#ifndef MSGCON_SCREEN_PROMPT_PROMPT_H
#define MSGCON_SCREEN_PROMPT_PROMPT_H

#include "model/completion.h"
#include "model/history.h"
#include "screen/keys.h"
#include "screen/terminal/canvas.h"

typedef enum prompt_kind {
    PROMPT_NONE,
    PROMPT_COMMAND,
    PROMPT_ONE_COMMAND, /* prepared by a pane, to which it returns */
    PROMPT_FILTER,
    PROMPT_SEARCH,
    PROMPT_FRAME,
    PROMPT_WATCH,
    PROMPT_SAVE,
    PROMPT_VARIABLE_SEARCH,
    PROMPT_FUNCTION_KEY, /* waits for the key to bind */
    PROMPT_BINDING,
    PROMPT_KIND_COUNT,
} prompt_kind;

typedef enum prompt_memory {
    MEMORY_NONE,
    MEMORY_COMMANDS,
    MEMORY_FILTERS,
    MEMORY_SEARCHES,
    MEMORY_COUNT,
} prompt_memory;

/* What sets one kind of prompt apart. Any function may be null. */
typedef struct prompt_traits {
    const char *label;
    const char *placeholder;
    prompt_memory memory;
    lmsg_slice (*initial)(console *self);
    void (*change)(console *self, lmsg_slice text);   /* also with the initial text, on Esc */
    bool (*accept)(console *self, lmsg_slice text);   /* false keeps the text there */
    bool (*complete)(console *self, lmsg_slice line); /* false if the game has yet to answer */
} prompt_traits;

extern const prompt_traits prompt_kinds[PROMPT_KIND_COUNT];

typedef struct prompt {
    prompt_kind kind;
    editor editor;
    history histories[MEMORY_COUNT];
    lmsg_buffer before;  /* the initial text */
    lmsg_buffer settled; /* the text that `change` last had */
    lmsg_buffer error;
    size_t error_offset;
    int32_t function_key;

    bool searching; /* in the history */
    bool search_failed;
    lmsg_buffer query;

    completion completion;
    lmsg_buffer completed; /* the line, up to the cursor, that it is for */
    bool completion_holds;
    int32_t waiting_tab; /* its direction, until the game answers */
    uint64_t tab_until_ms;
    text_list watchable;
} prompt;

/* ---- prompt.c ---- */

void prompt_start(console *self);
void prompt_finish(console *self);

/* Opens a prompt on a text. */
void prompt_offer(console *self, prompt_kind which, lmsg_slice text);

void prompt_type(console *self, lmsg_slice text);

/* Acts on what has been typed: once after a run of keys, not for each. */
void prompt_settle(console *self);

/* ---- complete.c ---- */

/* Brings the completion up to date, or asks the game to. */
void prompt_update_completion(console *self);

/* Whether a Tab waits for the game, so that later keys must wait too. */
bool prompt_holds_keys(console *self);

/* What the game said about the line may be out of date. */
void prompt_forget_game(console *self);
void prompt_catalog_changed(console *self);

bool complete_command(console *self, lmsg_slice line);
bool complete_filter(console *self, lmsg_slice line);
bool complete_watch(console *self, lmsg_slice line);

/* ---- kinds.c ---- */

/* The command that is bound to a function key, or an empty one. Valid until settings are read. */
lmsg_slice prompt_binding(console *self, int32_t function_key);

/* ---- draw.c ---- */

/* The candidates, if they are listed, cover the bottom of `above`. */
void prompt_draw(console *self, rect line_area, rect above);

#endif
