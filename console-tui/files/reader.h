/* One reader for all that `open`, `dump --file` and `replay` take: a log file, a recorder or an
 * ordinary text log, from a file, a pipe or standard input. It tells them apart by their content,
 * and yields the wire's lines: records, and notifications such as `hello` and `gap`. Nothing is
 * mapped, so a file that shrinks meanwhile just ends early. */
#ifndef MSGCON_FILES_READER_H
#define MSGCON_FILES_READER_H

#include "system/system.h"

typedef struct file_reader file_reader;

typedef enum file_kind {
    FILE_KIND_UNKNOWN, /* nothing has been read yet, or it is empty */
    FILE_KIND_LOG,
    FILE_KIND_RECORDER,
    FILE_KIND_TEXT,
} file_kind;

typedef enum file_step {
    FILE_STEP_BLOCK,
    FILE_STEP_WAIT, /* a pipe has nothing yet; only from file_reader_poll */
    FILE_STEP_END,
    FILE_STEP_FAILED, /* see file_reader_message */
} file_step;

/* "-" is standard input. Null, with the path and the cause in `error`, if it cannot be opened. */
file_reader *file_reader_open(const char *path, lmsg_buffer *error);
void file_reader_close(file_reader *reader);

/* Gives the next block of whole lines, each with its LF: some hundred KiB, valid until the next
 * call. A last line with no end is given one. Waits for a pipe. */
file_step file_reader_next(file_reader *reader, lmsg_slice *block);

/* The same, but never waits. */
file_step file_reader_poll(file_reader *reader, lmsg_slice *block);

/* Opens a large regular file once more, for reading by offset. LMSG_NO_FILE for any other. */
lmsg_file file_reader_reopen(file_reader *reader);

/* Where the last block starts in the file. False unless it is known to lie there as it is. */
bool file_reader_locate(const file_reader *reader, lmsg_slice block, uint64_t *offset);

/* After FAILED, the path and the cause. After END, a notice for the user (the file ends in the
 * middle of a line, the game had crashed) or "". */
const char *file_reader_message(file_reader *reader);

/* These are known once the first block has been read. The name is the game's, or else the file's
 * without its folder and extension. */
file_kind file_reader_kind(const file_reader *reader);
const char *file_reader_name(file_reader *reader);

/* How much has been read, from 0 to 100. A pipe stays at 0 until it ends. */
uint32_t file_reader_percent(const file_reader *reader);

#endif
