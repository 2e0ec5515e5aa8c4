/* Opens a file that a test cannot do without. */
#ifndef TESTS_SUPPORT_MUST_OPEN_H
#define TESTS_SUPPORT_MUST_OPEN_H

#include <stdio.h>
#include <stdlib.h>

static inline FILE *must_open(const char *path, const char *mode) {
    FILE *file = fopen(path, mode);
    if (!file) {
        perror(path);
        abort();
    }
    return file;
}

#endif
