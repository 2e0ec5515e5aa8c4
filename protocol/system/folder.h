/* What each platform supplies for lmsg_runtime_folder. */
#ifndef LMSG_SYSTEM_FOLDER_H
#define LMSG_SYSTEM_FOLDER_H

#include "system/system.h"

/* Both paths are absolute, so that they stay right when the game changes its working folder. */
void lmsg_folder_append_default(lmsg_buffer *path);
void lmsg_folder_append_chosen(lmsg_buffer *path, const char *chosen);

/* Returns 0 if the folder is safe to use, or an errno value with its cause. */
int lmsg_folder_check(const char *path, bool create, const char **cause);

#endif
