/* Inside an open recorder: checked access to its bytes, for this folder's own use. */
#ifndef LMSG_RECOVERY_RECORDER_FILE_H
#define LMSG_RECOVERY_RECORDER_FILE_H

#include "recorder/layout.h"
#include "recovery/games.h"
#include "system/system.h"

typedef enum lmsg_fault {
    LMSG_FAULT_NONE,
    LMSG_FAULT_SYSTEM, /* the cause is in system_error */
    LMSG_FAULT_FOREIGN,
    LMSG_FAULT_VERSION,
    LMSG_FAULT_SHORT,
    LMSG_FAULT_DAMAGED,
    LMSG_FAULT_MEMORY,
    LMSG_FAULT_HOLLOW, /* the game had room for the header only */
} lmsg_fault;

/* A live game's file never shrinks, and its counters need atomic loads, so it is mapped. Any other
 * file may be cut or have holes on a full disk, either of which is SIGBUS in a mapping, so it is
 * read. The first fault sticks, and makes later accesses give zeros: check once, at the end. */
struct lmsg_recorder_file {
    lmsg_file file;
    uint64_t size;
    void *pages; /* all `size` bytes, or null */
    bool locked; /* also true between lmsg_stop marking it exited and closing it */
    lmsg_fault fault;
    bool salvaging; /* damage is no fault; past the end, reads give zeros and appends stop */
    int system_error;
    lmsg_game game;
    lmsg_recorder_header header; /* as it was on opening, without the checkpoints */
};

/* Opens into the caller's memory. Returns false with `fault` set. Release it either way, once or
 * more. */
bool lmsg_recorder_file_load(lmsg_recorder_file *file, const char *path);
void lmsg_recorder_file_release(lmsg_recorder_file *file);

static inline bool lmsg_recorder_is_hollow(const lmsg_recorder_file *file) {
    return file->header.history_offset == 0;
}

/* Follows the file's growth. */
void lmsg_recorder_file_refresh(lmsg_recorder_file *file);

/* Each returns whether there is still no fault. */
bool lmsg_recorder_file_fail(lmsg_recorder_file *file, lmsg_fault fault);
bool lmsg_recorder_file_read(lmsg_recorder_file *file, uint64_t offset, void *bytes, size_t size);
bool lmsg_recorder_file_append(lmsg_recorder_file *file, uint64_t offset, uint64_t size,
                               lmsg_buffer *out);

/* Loads a counter with acquire, which pairs with the game's release store of it. Whatever was read
 * before stays before it, so a counter can also vouch for a copy that has just been made. */
uint64_t lmsg_recorder_file_u64(lmsg_recorder_file *file, uint64_t offset);
uint32_t lmsg_recorder_file_u32(lmsg_recorder_file *file, uint64_t offset);

#define LMSG_HEADER_FIELD(name) offsetof(lmsg_recorder_header, name)

/* Appends the path and what the fault means. */
void lmsg_recorder_file_explain(const lmsg_recorder_file *file, lmsg_buffer *error);

#endif
