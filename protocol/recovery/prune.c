/* Decides which files of a runtime folder to keep, trim and remove. */
#include "recovery/prune.h"

#include "base/allocate.h"
#include "recovery/stem.h"
#include "recovery/trim.h"

#include <stdlib.h>

/* A draft is not locked at once, nor at all while a recorder is trimmed into it. */
#define DRAFT_PATIENCE_NS INT64_C(60000000000)

typedef struct dead_run {
    lmsg_stem stem;
    char run[sizeof(((lmsg_game *)NULL)->run)];
    uint64_t ended_ns;
    uint64_t size;
    bool crashed;
    bool latest; /* of the crashes, or of the exits */
    bool needs_trimming;
} dead_run;

typedef struct folder_survey {
    const char *folder;
    dead_run *runs;
    size_t count;
    size_t capacity;
} folder_survey;

/* One of an unknown version, or a damaged one, counts as an exit of long ago. A file that is no
 * recorder at all is somebody else's. */
static bool is_dead_recorder(const lmsg_recorder_file *file) {
    return !file->locked && file->fault != LMSG_FAULT_SYSTEM && file->fault != LMSG_FAULT_FOREIGN;
}

static void note_recorder(folder_survey *survey, const lmsg_stem *stem) {
    lmsg_recorder_file file;
    const bool readable =
        lmsg_recorder_file_load(&file, lmsg_stem_path_of(stem, LMSG_STEM_RECORDER).text);
    if (is_dead_recorder(&file) &&
        lmsg_grow(&survey->runs, &survey->capacity, survey->count + 1, sizeof *survey->runs)) {
        /* A heartbeat from the future is from before a reboot. */
        const bool recent = file.game.heartbeat_ns <= lmsg_clock_steady_ns();
        dead_run *run = &survey->runs[survey->count++];
        *run = (dead_run){
            .stem = *stem,
            .ended_ns = recent ? file.game.heartbeat_ns : 0,
            .size = file.size,
            .crashed = file.game.state == LMSG_GAME_CRASHED,
            .needs_trimming = readable && !lmsg_recorder_is_trimmed(&file),
        };
        memcpy(run->run, file.game.run, sizeof run->run);
    }
    lmsg_recorder_file_release(&file);
}

static void remove_if_abandoned(const lmsg_stem *stem) {
    const lmsg_stem_path path = lmsg_stem_path_of(stem, LMSG_STEM_DRAFT);
    int64_t modified;
    lmsg_file draft;
    if (lmsg_file_modified(path.text, &modified) == 0 &&
        modified < lmsg_clock_unix_ns() - DRAFT_PATIENCE_NS &&
        lmsg_file_open(path.text, &draft) == 0) {
        const bool locked = lmsg_file_is_locked(draft);
        lmsg_file_close(draft);
        if (!locked) {
            lmsg_file_remove(path.text);
        }
    }
}

/* Liveness is asked twice: the answer counts only under the draft, but a live game's stem should
 * not even be claimed. */
static void remove_if_stale(const lmsg_stem *stem, lmsg_stem_file kind) {
    lmsg_file draft;
    if (!lmsg_stem_is_live(stem) && lmsg_stem_take(stem, &draft) == 0) {
        if (!lmsg_stem_is_live(stem)) {
            lmsg_stem_remove(stem, kind);
        }
        lmsg_stem_release(stem, draft);
    }
}

static void visit_entry(const char *entry, void *user) {
    folder_survey *survey = user;
    lmsg_stem stem;
    lmsg_stem_file kind;
    if (!lmsg_stem_parse(survey->folder, entry, &stem, &kind)) {
        return;
    }
    if (kind == LMSG_STEM_RECORDER) {
        note_recorder(survey, &stem);
    } else if (kind == LMSG_STEM_DRAFT) {
        remove_if_abandoned(&stem);
    } else {
        remove_if_stale(&stem, kind);
    }
}

/* Puts first what is kept longest. */
static int compare_worth(const void *first, const void *second) {
    const dead_run *a = first;
    const dead_run *b = second;
    if (a->latest != b->latest) {
        return a->latest ? -1 : 1;
    }
    if (a->crashed != b->crashed) {
        return a->crashed ? -1 : 1;
    }
    if (a->ended_ns != b->ended_ns) {
        return a->ended_ns > b->ended_ns ? -1 : 1;
    }
    return strcmp(a->run, b->run);
}

static void sort_by_worth(dead_run *runs, size_t count) {
    qsort(runs, count, sizeof *runs, compare_worth);
    for (size_t i = 0; i < count; i++) {
        runs[i].latest = i == 0 || runs[i].crashed != runs[i - 1].crashed;
    }
    qsort(runs, count, sizeof *runs, compare_worth);
}

/* Trims the run's recorder if it needs that, and removes it if it is still larger than `room`.
 * Returns the bytes that it then takes. Since the survey, the name may have passed to another run.
 * What cannot be settled now counts for nothing, so that no other recorder goes in its place. */
static uint64_t settle(const dead_run *run, uint64_t room) {
    const lmsg_stem_path path = lmsg_stem_path_of(&run->stem, LMSG_STEM_RECORDER);
    lmsg_file draft;
    if (lmsg_stem_take(&run->stem, &draft) != 0) {
        return 0;
    }
    lmsg_recorder_file file;
    const bool readable = lmsg_recorder_file_load(&file, path.text);
    const bool same = is_dead_recorder(&file) && strcmp(file.game.run, run->run) == 0;
    const bool trims = same && readable && room > 0 && !lmsg_recorder_is_trimmed(&file);
    const uint64_t trimmed_size = trims ? lmsg_recorder_trim(&file, draft) : 0;
    const uint64_t size = trimmed_size > 0 ? trimmed_size : file.size;
    lmsg_recorder_file_release(&file);
    lmsg_file_close(draft);

    const bool fits = size <= room;
    if (same && !fits) {
        lmsg_file_remove(path.text);
    }
    const lmsg_stem_path draft_path = lmsg_stem_path_of(&run->stem, LMSG_STEM_DRAFT);
    if (!fits || trimmed_size == 0 || lmsg_file_rename(draft_path.text, path.text, true) != 0) {
        lmsg_file_remove(draft_path.text);
    }
    return same && fits ? size : 0;
}

void lmsg_prune(const char *folder) {
    folder_survey survey = {.folder = folder};
    lmsg_folder_each(folder, visit_entry, &survey);
    if (survey.count > 0) {
        sort_by_worth(survey.runs, survey.count);
    }

    uint64_t total = 0;
    size_t kept = 0;
    for (size_t i = 0; i < survey.count; i++) {
        const dead_run *run = &survey.runs[i];
        const bool full = kept >= LMSG_DEAD_COUNT_LIMIT || total >= LMSG_DEAD_BYTES_LIMIT;
        /* The latest two stay even when there is no space or memory to trim them. */
        const uint64_t room = run->latest ? UINT64_MAX : full ? 0 : LMSG_DEAD_BYTES_LIMIT - total;
        const uint64_t size =
            run->needs_trimming || run->size > room ? settle(run, room) : run->size;
        total += size;
        kept += size > 0;
    }
    lmsg_free(survey.runs);
}
