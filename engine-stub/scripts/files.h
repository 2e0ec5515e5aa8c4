/* The file layer: a file comes from the content folder, or else from the program's own copy. */
#ifndef ENGINE_FILES_H
#define ENGINE_FILES_H

#include <stddef.h>

struct file {
    char *text; /* terminated, and without a byte order mark */
    size_t size;
    bool built_in;
    const char *error; /* why it could not be read, or null */
};

/* `folder` may be null. */
struct file file_read(const char *folder, const char *name);

bool file_equal(const struct file *a, const struct file *b);
void file_free(struct file *file);

bool folder_exists(const char *path);

#endif
