/* The runtime folder, on POSIX. */
#include "system/folder.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

void lmsg_folder_append_default(lmsg_buffer *path) {
    struct stat status;
    const char *parent = "/dev/shm";
    if (stat(parent, &status) != 0 || !S_ISDIR(status.st_mode)) {
        const char *temporary = lmsg_environment("TMPDIR", nullptr);
        parent = temporary ? temporary : "/tmp";
    }
    lmsg_buffer_printf(path, "%s/lmsg-%lu", parent, (unsigned long)geteuid());
}

void lmsg_path_append_absolute(lmsg_buffer *out, const char *path) {
    char *current = path[0] == '/' ? nullptr : getcwd(nullptr, 0);
    if (current) {
        lmsg_buffer_printf(out, "%s/", current);
        free(current);
    }
    lmsg_buffer_append_text(out, path);
}

/* A last "/" or "/." is dropped, since it would make lstat follow a link. */
void lmsg_folder_append_chosen(lmsg_buffer *path, const char *chosen) {
    lmsg_path_append_absolute(path, chosen);
    while (path->length > 2 &&
           (path->data[path->length - 1] == '/' ||
            (path->data[path->length - 1] == '.' && path->data[path->length - 2] == '/'))) {
        path->length--;
    }
}

int lmsg_folder_check(const char *path, bool create, const char **cause) {
    struct stat status;
    if ((create && mkdir(path, S_IRWXU) != 0 && errno != EEXIST) || lstat(path, &status) != 0) {
        const int error = errno;
        *cause = strerror(error);
        return error;
    }
    if (S_ISLNK(status.st_mode)) {
        *cause = "it is a link";
    } else if (!S_ISDIR(status.st_mode)) {
        *cause = "it is not a folder";
    } else if (status.st_uid != geteuid()) {
        *cause = "it belongs to another user";
    } else if (status.st_mode & (S_IWGRP | S_IWOTH)) {
        *cause = "other users can write to it";
    } else if (create && (status.st_mode & (S_IRWXG | S_IRWXO)) && chmod(path, S_IRWXU) != 0) {
        *cause = "its mode cannot be set to 0700";
    } else {
        return 0;
    }
    return EACCES;
}

int lmsg_folder_each(const char *path, void (*visit)(const char *name, void *user), void *user) {
    DIR *folder = opendir(path);
    if (!folder) {
        return errno;
    }
    for (const struct dirent *entry; (entry = readdir(folder)) != nullptr;) {
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0) {
            visit(entry->d_name, user);
        }
    }
    closedir(folder);
    return 0;
}
