/* What both the game and the console need from the operating system: clocks, the runtime folder and
 * mapped files. Paths are UTF-8. A call that returns int gives 0 or an errno value. Any thread. */
#ifndef LMSG_SYSTEM_SYSTEM_H
#define LMSG_SYSTEM_SYSTEM_H

#include "base/buffer.h"

/* Never steps back, and reads the same in every process of the machine. */
uint64_t lmsg_clock_steady_ns(void);
int64_t lmsg_clock_unix_ns(void);

uint32_t lmsg_process_id(void);

/* An environment variable's value, which may lie in the empty `storage`. Null if it is unset or
 * empty. */
const char *lmsg_environment(const char *name, lmsg_buffer *storage);

/* Appends the runtime folder's path: `chosen` if that is not null, else LMSG_DIR, else the default.
 * With `create`, makes the folder if it is missing. Fails, with the cause in `error`, if the folder
 * is missing (ENOENT), is a link, or is not the user's alone. The path is appended either way. */
int lmsg_runtime_folder(const char *chosen, bool create, lmsg_buffer *path, lmsg_buffer *error);

/* Appends a path in a form that stays right if the process changes its working folder. */
void lmsg_path_append_absolute(lmsg_buffer *out, const char *path);

/* Calls `visit` with the name of each entry of a folder. */
int lmsg_folder_each(const char *path, void (*visit)(const char *name, void *user), void *user);

/* An open file: a descriptor or a handle. It is never 0, 1 or 2, and is not passed to programs that
 * the process starts. */
typedef intptr_t lmsg_file;
#define LMSG_NO_FILE ((lmsg_file) - 1)

/* Creates a file for reading and writing that only its owner can open. EEXIST if the name is taken.
 */
int lmsg_file_create(const char *path, lmsg_file *file);
int lmsg_file_open(const char *path, lmsg_file *file); /* to read */
void lmsg_file_close(lmsg_file file);
int lmsg_file_size(lmsg_file file, uint64_t *size);
int lmsg_file_remove(const char *path);

/* Reads exactly `size` bytes. EIO if the file ends first. */
int lmsg_file_read(lmsg_file file, uint64_t offset, void *bytes, size_t size);

/* Of the name itself, not of what a link points to. */
int lmsg_file_modified(const char *path, int64_t *unix_ns);

/* Gives a file another name. EEXIST if that is taken, unless `replace`. */
int lmsg_file_rename(const char *from, const char *to, bool replace);

/* Locks the file until it is closed or the process ends. */
int lmsg_file_lock(lmsg_file file);

/* Whether another opening of the file holds its lock. Asking disturbs nobody else who asks. */
bool lmsg_file_is_locked(lmsg_file file);

/* Sets storage aside for a range, growing the file if need be, so that writing there through a
 * mapping cannot fail. */
int lmsg_file_reserve(lmsg_file file, uint64_t offset, uint64_t size);

/* Maps a range, shared with other processes, whose offset is a multiple of 64 KiB. With
 * LMSG_NO_FILE it gives zeroed private pages instead. Null on failure. The mapping outlives the
 * open file. */
void *lmsg_pages_map(lmsg_file file, uint64_t offset, size_t size, bool writable);
void lmsg_pages_unmap(void *pages, size_t size);

/* Takes the faults of mapped pages' first writes now, in one go, where the system can. */
void lmsg_pages_prepare(void *pages, size_t size);

#endif
