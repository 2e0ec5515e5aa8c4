/* What was typed at one kind of prompt, kept between runs in a settings file. */
#ifndef MSGCON_MODEL_HISTORY_H
#define MSGCON_MODEL_HISTORY_H

#include "model/editor.h"
#include "model/settings.h"
#include "model/texts.h"

enum {
    HISTORY_LIMIT = 1000,
    HISTORY_STORED_LENGTH = 4096, /* a longer entry is kept for this run only */
};

typedef struct history {
    settings *file;
    const char *keyword;
    text_list entries; /* the oldest first */
    size_t position;   /* the entry in the editor; the count while that holds a new line */
    lmsg_buffer draft; /* the new line, while an entry has its place */
} history;

void history_open(history *self, settings *file, const char *keyword);
void history_close(history *self);

/* Makes the line the newest entry, unless it is blank, and rewinds. */
void history_add(history *self, lmsg_slice line);

/* Makes the editor's text count as a new line. */
void history_rewind(history *self);

/* Puts the next older or newer entry in the editor. */
void history_step(history *self, editor *into, bool older);

/* Puts in the editor the newest entry that holds `part`, trying the present one first unless
 * `again`. False if there is none. */
bool history_search(history *self, editor *into, lmsg_slice part, bool again);

/* Puts back the new line that browsing or searching replaced. */
void history_return(history *self, editor *into);

#endif
