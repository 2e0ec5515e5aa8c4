/* A file, a pipe or standard input, read from front to back. A call that returns int gives 0 or an
 * errno value. */
#ifndef MSGCON_FILES_INPUT_H
#define MSGCON_FILES_INPUT_H

#include "system/system.h"

typedef struct file_input {
    lmsg_file file;
    bool is_borrowed; /* standard input, which stays open */
    bool is_regular;
    uint64_t size;       /* a regular file's, when it was opened */
    int64_t modified_us; /* since 1970 */
} file_input;

/* "-" is standard input. */
int file_input_open(file_input *self, const char *path);
void file_input_close(file_input *self);

/* A count of 0 is the end. Unless told to `wait`, gives EAGAIN where it would have to. */
int file_input_read(file_input *self, char *to, size_t room, bool wait, size_t *count);

/* The length of some bytes up to and including their last line end. */
static inline size_t file_whole_length(lmsg_slice bytes) {
    while (bytes.length > 0 && bytes.data[bytes.length - 1] != '\n') {
        bytes.length--;
    }
    return bytes.length;
}

#endif
