/* The names of a game's files. They share a stem, FOLDER/NAME.PID, or FOLDER/NAME.PID-N where pids
 * collide. Only whoever created the stem's draft, FOLDER/.NAME.PID.new, may add, replace or remove
 * files of that stem, so games that start and games that prune never race and never wait. */
#ifndef LMSG_RECOVERY_STEM_H
#define LMSG_RECOVERY_STEM_H

#include "base/bounds.h"
#include "system/system.h"

typedef enum lmsg_stem_file {
    LMSG_STEM_RECORDER, /* STEM.rec */
    LMSG_STEM_SOCKET,   /* STEM.sock */
    LMSG_STEM_TOKEN,    /* STEM.token */
    LMSG_STEM_DRAFT,
    LMSG_STEM_TRIMMED, /* .NAME.PID.trim, while it is written; this alone needs no draft */
    LMSG_STEM_FILE_COUNT,
} lmsg_stem_file;

typedef struct lmsg_stem {
    const char *folder; /* borrowed */
    char name[LMSG_NAME_LIMIT + 1];
    uint32_t pid;
    uint32_t twin; /* N, or 0 */
} lmsg_stem;

/* A path by value, so that naming a file needs no memory. Empty if it would be too long. */
typedef struct lmsg_stem_path {
    char text[4096];
} lmsg_stem_path;

lmsg_stem_path lmsg_stem_path_of(const lmsg_stem *stem, lmsg_stem_file file);

/* Finds a stem for a game that starts, and creates its empty draft. A dead run's recorder of that
 * stem moves to a twin, and its socket and token go. The game locks the draft, builds its recorder
 * in it, listens, and then renames it to the recorder's path, or removes it. Returns 0 or an errno
 * value. */
int lmsg_stem_claim(const char *folder, const char *name, uint32_t pid, lmsg_stem *stem,
                    lmsg_file *draft);

/* Creates the draft of this very stem; EEXIST if another holds it. Releasing closes and removes it.
 */
int lmsg_stem_take(const lmsg_stem *stem, lmsg_file *draft);
void lmsg_stem_release(const lmsg_stem *stem, lmsg_file draft);

/* Reads the name of a folder's entry. False if it is not one of a game's files. */
bool lmsg_stem_parse(const char *folder, const char *entry, lmsg_stem *stem, lmsg_stem_file *file);

/* Whether the text holds only what a name may: letters, digits, `_` and `-`. */
bool lmsg_stem_is_plain(lmsg_slice text);

bool lmsg_stem_has(const lmsg_stem *stem, lmsg_stem_file file);
void lmsg_stem_remove(const lmsg_stem *stem, lmsg_stem_file file);

/* Whether a live game holds the stem's recorder or listens on its socket. */
bool lmsg_stem_is_live(const lmsg_stem *stem);

#endif
