/* chatter LINES BATCH: prints lines as an ordinary game does, BATCH of them in each write. */
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    static const char *const FORMATS[] = {
        "Loaded textures/base_wall/concrete_%ld.tga in %ld ms\n",
        "[net] client %ld sent a snapshot of %ld bytes\n",
        "WARNING: entity %ld is stuck in solid at height %ld\n",
        "2027-01-02 09:00:00.123 [render] [debug] drew %ld triangles in %ld batches\n",
        "\033[32mplayer %ld\033[0m picked up item %ld\n",
    };
    static char buffer[1 << 16];
    if (argc != 3) {
        return EXIT_FAILURE;
    }
    const long lines = strtol(argv[1], nullptr, 10);
    const long batch = strtol(argv[2], nullptr, 10);
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    for (long line = 1; line <= lines; line++) {
        const size_t mixed = (size_t)line * 2654435761U >> 8;
        printf(FORMATS[mixed % (sizeof FORMATS / sizeof FORMATS[0])], line, (long)(mixed % 9973));
        if (line % batch == 0) {
            fflush(stdout);
        }
    }
    return EXIT_SUCCESS;
}
