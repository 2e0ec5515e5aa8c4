/* What the server needs of files, beyond system/system.h. A call that returns int gives 0 or an
 * errno value. */
#ifndef LMSG_SERVER_FILES_H
#define LMSG_SERVER_FILES_H

#include "system/system.h"

/* The path and a suffix, in a form that stays right if the game changes its working folder. For
 * lmsg_free; null if memory ran out. */
char *lmsg_path_absolute(lmsg_slice path, const char *suffix);

/* Writes the front of `bytes` and takes it off. It may block. */
int lmsg_file_write_some(lmsg_file file, lmsg_slice *bytes);

/* Roughly how many of the bytes written to a socket its peer has yet to take; 0 if unknown. */
size_t lmsg_file_untaken(lmsg_file file);

/* Opens an existing device, pipe or standard stream to write to, as an adopted descriptor. Other
 * things that have the name give EEXIST for a regular file, ELOOP for a link to one or to nothing,
 * EAGAIN for a pipe that nobody reads yet, and EACCES for another user's pipe. */
int lmsg_file_open_special(const char *path, lmsg_file *file);

/* Tells a file from any that later takes its name. */
typedef struct lmsg_file_identity {
    uint64_t device;
    uint64_t number;
} lmsg_file_identity;

/* Zeroed if nothing has that name. */
lmsg_file_identity lmsg_file_identify(const char *path);
bool lmsg_file_is(const char *path, lmsg_file_identity identity);

#endif
