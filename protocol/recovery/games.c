/* Lists the games in a runtime folder. */
#include "recovery/games.h"

#include "base/allocate.h"
#include "recovery/recorder_file.h"
#include "recovery/stem.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct game_search {
    const char *folder;
    lmsg_games *games;
    bool out_of_memory;
} game_search;

/* What a file's name alone says about its game. */
static lmsg_game game_of_file(const lmsg_stem *stem, lmsg_stem_file kind, lmsg_game_state state) {
    lmsg_game game = {.pid = stem->pid, .state = state};
    const lmsg_stem_path path = lmsg_stem_path_of(stem, kind);
    memcpy(game.name, stem->name, sizeof game.name);
    lmsg_file_modified(path.text, &game.started_unix_ns);
    if (kind == LMSG_STEM_RECORDER) {
        snprintf(game.recorder, sizeof game.recorder, "%s", path.text);
    } else {
        snprintf(game.address, sizeof game.address, "unix:%.500s", path.text);
    }
    return game;
}

static bool find_by_recorder(const lmsg_stem *stem, lmsg_game *game) {
    lmsg_recorder_file file;
    if (lmsg_recorder_file_load(&file, lmsg_stem_path_of(stem, LMSG_STEM_RECORDER).text)) {
        *game = file.game;
    } else {
        *game = game_of_file(stem, LMSG_STEM_RECORDER,
                             file.locked ? LMSG_GAME_RUNNING : LMSG_GAME_EXITED);
    }
    lmsg_recorder_file_release(&file);
    return file.fault != LMSG_FAULT_SYSTEM && file.fault != LMSG_FAULT_FOREIGN;
}

/* A starting game's draft turns into its recorder, so the draft is looked for first. */
static bool find_by_socket(const lmsg_stem *stem, lmsg_game *game) {
    if (lmsg_stem_has(stem, LMSG_STEM_DRAFT) || lmsg_stem_has(stem, LMSG_STEM_RECORDER) ||
        !lmsg_stem_is_live(stem)) {
        return false;
    }
    *game = game_of_file(stem, LMSG_STEM_SOCKET, LMSG_GAME_RUNNING);
    return true;
}

static void visit_entry(const char *entry, void *user) {
    game_search *search = user;
    lmsg_games *games = search->games;
    lmsg_stem stem;
    lmsg_stem_file kind;
    if (!lmsg_stem_parse(search->folder, entry, &stem, &kind)) {
        return;
    }
    if (!lmsg_grow(&games->items, &games->capacity, games->count + 1, sizeof *games->items)) {
        search->out_of_memory = true;
        return;
    }
    lmsg_game *game = &games->items[games->count];
    if ((kind == LMSG_STEM_RECORDER && find_by_recorder(&stem, game)) ||
        (kind == LMSG_STEM_SOCKET && find_by_socket(&stem, game))) {
        games->count++;
    }
}

static int compare_starts(const void *first, const void *second) {
    const lmsg_game *a = first;
    const lmsg_game *b = second;
    if (a->started_unix_ns != b->started_unix_ns) {
        return a->started_unix_ns < b->started_unix_ns ? -1 : 1;
    }
    return strcmp(a->recorder, b->recorder);
}

int lmsg_games_find(const char *folder, lmsg_games *games) {
    game_search search = {.folder = folder, .games = games};
    games->count = 0;
    const int error = lmsg_folder_each(folder, visit_entry, &search);
    if (games->count > 1) {
        qsort(games->items, games->count, sizeof *games->items, compare_starts);
    }
    return search.out_of_memory ? ENOMEM : error;
}

void lmsg_games_free(lmsg_games *games) {
    lmsg_free(games->items);
    *games = (lmsg_games){};
}

const char *lmsg_game_state_name(lmsg_game_state state) {
    static const char *const NAMES[] = {
        [LMSG_GAME_RUNNING] = "running",
        [LMSG_GAME_STOPPED] = "stopped",
        [LMSG_GAME_EXITED] = "exited",
        [LMSG_GAME_CRASHED] = "crashed",
    };
    return NAMES[state];
}
