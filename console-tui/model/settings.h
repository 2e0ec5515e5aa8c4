/* A file of settings that people may edit: `version 1`, then a line for each setting, which is the
 * words of its key and then its value, in command syntax:
 *
 *     bind F5 "spawn walker"
 *
 * A change reads the file again and rewrites only that key's lines, so comments, lines that are not
 * understood and another console's changes all stay. */
#ifndef MSGCON_MODEL_SETTINGS_H
#define MSGCON_MODEL_SETTINGS_H

#include "model/user_files.h"
#include "text/words.h"

typedef struct settings_key {
    const char *words[3]; /* null after the last */
} settings_key;

typedef struct settings {
    lmsg_buffer path;
    lmsg_buffer text;
    lmsg_buffer problem; /* for the user, who clears it */
    bool untouchable;    /* it could not be read, or a later release wrote it */
    lmsg_words words;
} settings;

/* Reads the file, if there is one. */
void settings_open(settings *self, user_folder folder, const char *name);
void settings_close(settings *self);

/* In a key, this very array stands for any word. */
extern const char settings_any_word[];

/* Makes the first line that has none of these keys the problem, unless there is one. */
void settings_check_keys(settings *self, const settings_key *known, size_t count);

/* Steps through a key's values. Start with *position at 0. A value is valid until the next call. */
bool settings_next(settings *self, settings_key key, size_t *position, lmsg_slice *value);

/* The key's last value, or an empty one. */
lmsg_slice settings_get(settings *self, settings_key key);

/* Replaces all of the key's values, and writes the file if that changes it. */
void settings_set(settings *self, settings_key key, const lmsg_slice *values, size_t count);

/* Adds a value after the key's others, of which it drops an equal one and, past `limit`, the first.
 */
void settings_add(settings *self, settings_key key, lmsg_slice value, size_t limit);

#endif
