/* Reads a config file, as editors save it, into lines. */
#ifndef LMSG_CONTROL_CONFIG_FILE_H
#define LMSG_CONTROL_CONFIG_FILE_H

#include "base/buffer.h"

/* Fills `lines`, each of which is ended by a zero byte. Returns 0, or an error of <lmsg.h> with its
 * cause in `error`. */
int lmsg_config_file_read(const char *path, lmsg_buffer *lines, lmsg_buffer *error);

#endif
