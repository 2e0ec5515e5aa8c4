/* Decides which files of a runtime folder to keep, trim and remove. */
#include "recovery/prune.h"

#include "base/allocate.h"
#include "recovery/stem.h"
#include "recovery/trim.h"

#include <errno.h>
#include <stdlib.h>

/* How long a temporary file that nobody has locked may lie untouched. Removing a draft too early
 * would give its stem two owners; removing a trimmed recorder too early only wastes the work. */
constexpr int64_t DRAFT_PATIENCE_NS = 60'000'000'000;
constexpr int64_t TRIMMED_PATIENCE_NS = 2'000'000'000;

/* The previous run's recorder is always still to be trimmed. */
enum {
    OVERDUE_COUNT = 2
};

typedef struct dead_run {
    lmsg_stem stem;
    char run[sizeof(((lmsg_game *)nullptr)->run)];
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
    size_t untrimmed;
    bool needs_room;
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
        /* A heartbeat from the future is from before a reboot. A recorder with no lines must not
         * take the latest one's place. */
        const bool recent =
            file.game.heartbeat_ns <= lmsg_clock_steady_ns() && !lmsg_recorder_is_hollow(&file);
        dead_run *run = &survey->runs[survey->count++];
        *run = (dead_run){
            .stem = *stem,
            .ended_ns = recent ? file.game.heartbeat_ns : 0,
            .size = file.size,
            .crashed = file.game.state == LMSG_GAME_CRASHED,
            .needs_trimming = readable && !lmsg_recorder_is_trimmed(&file),
        };
        memcpy(run->run, file.game.run, sizeof run->run);
        survey->untrimmed += run->needs_trimming;
    }
    lmsg_recorder_file_release(&file);
}

static bool is_older(const char *path, int64_t age_ns) {
    int64_t modified;
    return lmsg_file_modified(path, &modified) == 0 && modified < lmsg_clock_unix_ns() - age_ns;
}

/* A game locks its draft before it writes there, so only an empty one needs patience. */
static bool is_abandoned_draft(const char *path) {
    lmsg_file draft;
    uint64_t size = 0;
    if (lmsg_file_open(path, &draft) != 0) {
        return false;
    }
    lmsg_file_size(draft, &size);
    const bool locked = lmsg_file_is_locked(draft);
    lmsg_file_close(draft);
    return !locked && (size > 0 || is_older(path, DRAFT_PATIENCE_NS));
}

static void remove_if_abandoned(const lmsg_stem *stem, lmsg_stem_file kind, bool needs_room) {
    const lmsg_stem_path path = lmsg_stem_path_of(stem, kind);
    if (kind == LMSG_STEM_DRAFT ? is_abandoned_draft(path.text)
                                : needs_room || is_older(path.text, TRIMMED_PATIENCE_NS)) {
        lmsg_file_remove(path.text);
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
    } else if (kind == LMSG_STEM_DRAFT || kind == LMSG_STEM_TRIMMED) {
        remove_if_abandoned(&stem, kind, survey->needs_room);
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

/* Since the survey, the name may have passed to another run. Release the file either way. */
static bool load_run(const dead_run *run, lmsg_stem_file kind, lmsg_recorder_file *file) {
    lmsg_recorder_file_load(file, lmsg_stem_path_of(&run->stem, kind).text);
    return is_dead_recorder(file) && strcmp(file->game.run, run->run) == 0;
}

static bool has_run(const dead_run *run, lmsg_stem_file kind) {
    lmsg_recorder_file file;
    const bool found = load_run(run, kind, &file);
    lmsg_recorder_file_release(&file);
    return found;
}

static void replace_with_trimmed(const lmsg_stem *stem, lmsg_recorder_file *old) {
    const lmsg_stem_path trimmed = lmsg_stem_path_of(stem, LMSG_STEM_TRIMMED);
    if (lmsg_file_rename(trimmed.text, old->game.recorder, true) != 0) {
        /* Windows replaces no file that is open. */
        lmsg_recorder_file_release(old);
        lmsg_file_rename(trimmed.text, old->game.recorder, true);
    }
}

/* Removes the run's recorder, or puts the trimmed one in its place. The old file stays open until
 * the draft is gone: freeing it takes milliseconds, in which this process might die. */
static void retire(const dead_run *run, bool replace) {
    lmsg_file draft;
    if (lmsg_stem_take(&run->stem, &draft) != 0) {
        return;
    }
    lmsg_recorder_file old;
    if (load_run(run, LMSG_STEM_RECORDER, &old)) {
        if (!replace) {
            lmsg_stem_remove(&run->stem, LMSG_STEM_RECORDER);
        } else if (has_run(run, LMSG_STEM_TRIMMED)) {
            replace_with_trimmed(&run->stem, &old);
        }
    }
    lmsg_stem_release(&run->stem, draft);
    lmsg_recorder_file_release(&old);
}

/* Returns the bytes that the recorder then takes. One that another process is trimming counts for
 * nothing, so that no recorder goes in its place. */
static uint64_t trim(const dead_run *run) {
    lmsg_file out;
    const int error = lmsg_file_create(lmsg_stem_path_of(&run->stem, LMSG_STEM_TRIMMED).text, &out);
    if (error != 0) {
        return error == EEXIST ? 0 : run->size;
    }
    lmsg_recorder_file file;
    const bool found = load_run(run, LMSG_STEM_RECORDER, &file);
    const uint64_t size = found ? lmsg_recorder_trim(&file, out) : 0;
    lmsg_recorder_file_release(&file);
    lmsg_file_close(out);
    if (size > 0) {
        retire(run, true);
    }
    lmsg_stem_remove(&run->stem, LMSG_STEM_TRIMMED);
    return found && size == 0 ? run->size : size;
}

static void keep_within_limits(dead_run *runs, size_t count, bool needs_room) {
    uint64_t limit = needs_room ? LMSG_MIB : LMSG_DEAD_BYTES_LIMIT;
    uint64_t total = 0;
    size_t kept = 0;
    sort_by_worth(runs, count);
    for (const dead_run *run = runs; run < runs + count; run++) {
        const bool has_place = run->latest || kept < LMSG_DEAD_COUNT_LIMIT;
        const uint64_t size = has_place && run->needs_trimming ? trim(run) : run->size;
        /* The latest two stay even when there is no space or memory to trim them. */
        if (run->latest || (has_place && total + size <= limit)) {
            limit += needs_room && run->latest ? size : 0;
            total += size;
            kept++;
        } else {
            retire(run, false);
        }
    }
}

static void prune(const char *folder, size_t least_untrimmed, bool needs_room) {
    folder_survey survey = {.folder = folder, .needs_room = needs_room};
    lmsg_folder_each(folder, visit_entry, &survey);
    if (survey.count > 0 && survey.untrimmed >= least_untrimmed) {
        keep_within_limits(survey.runs, survey.count, needs_room);
    }
    lmsg_free(survey.runs);
}

void lmsg_prune(const char *folder) {
    prune(folder, 0, false);
}

void lmsg_prune_if_overdue(const char *folder) {
    prune(folder, OVERDUE_COUNT, false);
}

void lmsg_prune_for_room(const char *folder) {
    prune(folder, 0, true);
}
