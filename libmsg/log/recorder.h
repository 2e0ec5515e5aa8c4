/* The game's side of the recorder: creating the file, and handing out its regions. What the file
 * has no room for is kept in private memory, where it works as well but does not survive a crash.
 */
#ifndef LMSG_LOG_RECORDER_H
#define LMSG_LOG_RECORDER_H

#include "recorder/layout.h"
#include "recovery/stem.h"

enum {
    LMSG_HISTORY_SIZE = 9 * LMSG_MIB + 512 * LMSG_KIB,
    LMSG_SITES_SIZE = 8 * LMSG_MIB,
};

typedef struct lmsg_recorder {
    lmsg_recorder_header *header;
    char *history;
    char *private_history; /* untouched, unless the file has no room for the history */
    char *shared_ring;     /* ring 0's region */
    char *sites;           /* null if the file takes no more of them */
    uint64_t sites_reserved;
    lmsg_file file;
    lmsg_file lock;    /* a mapping would pass the lock on to a forked child, so this has none */
    bool whole;        /* the file holds the history and the shared ring, not just the header */
    _Atomic int error; /* the first errno that kept something out of the file */
    lmsg_stem stem;
    bool is_draft; /* the file exists under its temporary name */
} lmsg_recorder;

/* One that is not open, and may be closed. */
#define LMSG_NO_RECORDER ((lmsg_recorder){.file = LMSG_NO_FILE, .lock = LMSG_NO_FILE})

/* Claims a stem and creates its draft; with a null folder, there is no file. The folder's path is
 * borrowed. False if memory ran out; it must be closed either way. */
bool lmsg_recorder_open(lmsg_recorder *recorder, const char *folder, const char *name,
                        const char *run);

/* Reserving the history's space takes milliseconds, so it is left to libmsg's thread, which must do
 * it before it writes there. False if there is no room. */
bool lmsg_recorder_reserve_history(lmsg_recorder *recorder);

/* After that has failed, under the rings' lock: leaves the file only its header, and returns where
 * the history goes instead. */
char *lmsg_recorder_give_up_body(lmsg_recorder *recorder);

/* Gives the file the name by which consoles find the game. */
void lmsg_recorder_publish(lmsg_recorder *recorder, const char *address);

/* Regions of threads' rings stay mapped: their owners unmap them. An unpublished file is removed.
 */
void lmsg_recorder_close(lmsg_recorder *recorder);

/* Maps the region of ring 1, 2, ... in turn, or returns null. One thread at a time. */
char *lmsg_recorder_add_ring(lmsg_recorder *recorder, uint32_t index);

/* Appends an encoded definition to the site table. One thread at a time. */
void lmsg_recorder_add_site(lmsg_recorder *recorder, lmsg_slice definition);

#endif
