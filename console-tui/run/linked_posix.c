/* Telling that the program is a game, and getting out of its way. */
#include "run/linked.h"

#include "system/system.h"

#include <lmsg.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define ASIDE_NAME "output" /* the host's, and its folder's inside the runtime folder */

/* The symbol is in a program that imports libmsg, and the variable's name in one that holds it,
 * even stripped. With their terminators they are in no script. */
static bool holds_libmsg(const char *path, size_t size) {
    lmsg_file file;
    if (lmsg_file_open(path, &file) != 0) {
        return false;
    }
    void *bytes = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, (int)file, 0);
    lmsg_file_close(file);
    if (bytes == MAP_FAILED) {
        return false;
    }
    const bool holds = memmem(bytes, size, "lmsg_start", sizeof "lmsg_start") ||
                       memmem(bytes, size, "LMSG_LISTEN", sizeof "LMSG_LISTEN");
    munmap(bytes, size);
    return holds;
}

bool linked_is_program(const char *word) {
    lmsg_slice folders = lmsg_slice_of(strchr(word, '/') ? "" : getenv("PATH"));
    lmsg_buffer path = {};
    struct stat status;
    bool is_found;
    do {
        const lmsg_slice folder = lmsg_slice_split(&folders, ':');
        lmsg_buffer_clear(&path);
        lmsg_buffer_append_slice(&path, folder);
        lmsg_buffer_printf(&path, "%s%s", folder.length > 0 ? "/" : "", word);
        is_found = stat(lmsg_buffer_text(&path), &status) == 0 && S_ISREG(status.st_mode) &&
                   access(lmsg_buffer_text(&path), X_OK) == 0;
    } while (!is_found && folders.length > 0);
    const bool links = is_found && holds_libmsg(lmsg_buffer_text(&path), (size_t)status.st_size);
    lmsg_buffer_free(&path);
    return links;
}

/* Appends the runtime folder's path, and makes the folder if need be. */
static void find_folder(lmsg_buffer *path) {
    lmsg_buffer ignored = {}; /* lmsg_start warns of a folder that it cannot use */
    lmsg_runtime_folder(nullptr, true, path, &ignored);
    lmsg_buffer_free(&ignored);
}

/* The latest game in the runtime folder that is this process, or is in the session it leads. */
static bool find_latest(pid_t pid, bool takes_session, lmsg_game *found) {
    lmsg_buffer folder = {};
    lmsg_games games = {};
    find_folder(&folder);
    lmsg_games_find(lmsg_buffer_text(&folder), &games);
    bool is_found = false;
    for (size_t i = 0; i < games.count; i++) {
        const pid_t other = (pid_t)games.items[i].pid;
        if (other == pid || (takes_session && getsid(other) == pid)) {
            *found = games.items[i];
            is_found = true;
        }
    }
    lmsg_games_free(&games);
    lmsg_buffer_free(&folder);
    return is_found;
}

bool linked_find_game(pid_t leader, int64_t since_unix_ns, lmsg_game *found) {
    return find_latest(leader, true, found) && found->started_unix_ns >= since_unix_ns;
}

/* Stops libmsg if it runs, and takes its recorder along, so that the game is listed only once. */
static void withdraw(const char *aside) {
    lmsg_game own;
    lmsg_buffer path = {};
    lmsg_buffer ignored = {};
    lmsg_stop();
    if (find_latest(getpid(), false, &own) && own.recorder[0] != '\0' &&
        lmsg_runtime_folder(aside, true, &path, &ignored) == 0) {
        lmsg_buffer_append_text(&path, strrchr(own.recorder, '/'));
        lmsg_file_rename(own.recorder, lmsg_buffer_text(&path), true);
    }
    lmsg_buffer_free(&path);
    lmsg_buffer_free(&ignored);
}

int linked_stand_aside(lmsg_buffer *address) {
    static const char *const THE_GAMES[] = {"LMSG_NAME", "LMSG_FILE", "LMSG_LISTEN"};
    lmsg_buffer aside = {};
    find_folder(&aside);
    lmsg_buffer_append_text(&aside, "/" ASIDE_NAME);
    withdraw(lmsg_buffer_text(&aside));
    for (size_t i = 0; i < LMSG_COUNT_OF(THE_GAMES); i++) {
        unsetenv(THE_GAMES[i]);
    }
    setenv("LMSG_DIR", lmsg_buffer_text(&aside), 1);
    lmsg_buffer_free(&aside);
    const int error = lmsg_start(&(lmsg_config){.name = ASIDE_NAME});
    lmsg_game own;
    if (error == 0 && find_latest(getpid(), false, &own)) {
        lmsg_buffer_append_text(address, own.address);
    }
    return error;
}
