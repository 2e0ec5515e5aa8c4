/* The user's folders, and whole-file reads and writes. A call that returns int gives 0 or one of
 * libuv's errors, for uv_strerror. */
#ifndef MSGCON_MODEL_USER_FILES_H
#define MSGCON_MODEL_USER_FILES_H

#include "base/buffer.h"

typedef enum user_folder {
    FOLDER_CONFIG,
    FOLDER_STATE,
    FOLDER_CACHE,
} user_folder;

/* Appends msgcon's folder under an XDG one, which may not exist yet. */
void user_folder_path(user_folder which, lmsg_buffer *path);

/* Appends a path that the user typed, with a leading `~/` spelt out. */
void user_path_expand(lmsg_slice typed, lmsg_buffer *path);

/* Makes the folders that a file's path passes through, for the user alone. */
void user_folders_make(const char *path);

/* Appends a file's contents. UV_EFBIG if it has more than `limit` bytes. */
int user_file_read(const char *path, size_t limit, lmsg_buffer *text);

/* Gives a file these contents all at once, or leaves it as it was. A link is followed. */
int user_file_replace(const char *path, lmsg_slice text);

/* Creates a file that only the user can read. Returns its descriptor, or UV_EEXIST or the like. */
int user_file_create(const char *path);
int user_file_write(int file, lmsg_slice text);
int user_file_close(int file);

#endif
