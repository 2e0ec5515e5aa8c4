/* Finds the file that a record's source column names. The column holds no folder. */
#ifndef MSGCON_MODEL_SOURCE_FILE_H
#define MSGCON_MODEL_SOURCE_FILE_H

#include "base/buffer.h"
#include "model/texts.h"

/* Reads a source column such as `agent.c:88`, and appends the file's name, unescaped. */
bool source_file_parse(lmsg_slice column, lmsg_buffer *name, uint64_t *line);

/* Appends the path of the regular file of that name that lies nearest below one of the folders,
 * which it uses up. Hidden folders and links to folders are passed over. It gives up at the
 * deadline, on lmsg_clock_steady_ns. */
bool source_file_find(text_list *folders, lmsg_slice name, uint64_t deadline, lmsg_buffer *path);

#endif
