/* Reads whole text files. */
#include "scripts/files.h"

#include "core/engine.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    FILE_LIMIT = 8 * 1024 * 1024
};

/* The files of content/, so that the program needs none beside it. */
static const unsigned char LEVEL[] = {
#embed "../content/level.lua"
    , '\0'};
static const unsigned char PREFABS[] = {
#embed "../content/prefabs.lua"
    , '\0'};
static const unsigned char RULES[] = {
#embed "../content/rules.lua"
    , '\0'};

static const struct {
    const char *name;
    const unsigned char *text;
} built_in_files[] = {{"level.lua", LEVEL}, {"prefabs.lua", PREFABS}, {"rules.lua", RULES}};

static struct file read_built_in(const char *name) {
    for (size_t i = 0; i < COUNT_OF(built_in_files); i++) {
        if (strcmp(built_in_files[i].name, name) == 0) {
            char *text = strdup((const char *)built_in_files[i].text);
            return text ? (struct file){.text = text, .size = strlen(text), .built_in = true}
                        : (struct file){.error = "out of memory"};
        }
    }
    return (struct file){.error = "no such file"};
}

static struct file read_path(const char *path, size_t size) {
    FILE *stream = fopen(path, "rb");
    if (!stream) {
        return (struct file){.error = "cannot be opened"};
    }
    struct file file = {.text = calloc(size + 1, 1)};
    file.size = file.text ? fread(file.text, 1, size, stream) : 0;
    if (!file.text || ferror(stream)) {
        file.error = "cannot be read";
    } else if (strlen(file.text) < file.size) {
        file.error = "is UTF-16 or binary; save it as UTF-8";
    } else if (strncmp(file.text, "\xEF\xBB\xBF", 3) == 0) {
        file.size -= 3;
        memmove(file.text, file.text + 3, file.size + 1);
    }
    fclose(stream);
    return file;
}

struct file file_read(const char *folder, const char *name) {
    if (!folder) {
        return read_built_in(name);
    }
    char path[4096];
    struct stat status;
    if (snprintf(path, sizeof path, "%s/%s", folder, name) >= (int)sizeof path) {
        return (struct file){.error = "has too long a path"};
    }
    if (stat(path, &status) != 0) {
        return errno == ENOENT ? read_built_in(name) : (struct file){.error = "cannot be reached"};
    }
    if (!S_ISREG(status.st_mode) || status.st_size > FILE_LIMIT) {
        return (struct file){.error = "is not a plain file of at most 8 MiB"};
    }
    return read_path(path, (size_t)status.st_size);
}

bool file_equal(const struct file *a, const struct file *b) {
    return a->error == b->error && a->built_in == b->built_in && a->size == b->size &&
           (a->size == 0 || memcmp(a->text, b->text, a->size) == 0);
}

void file_free(struct file *file) {
    free(file->text);
    *file = (struct file){};
}

bool folder_exists(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}
