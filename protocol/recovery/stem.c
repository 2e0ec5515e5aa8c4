/* Builds and reads the names of a game's files, and hands out stems. */
#include "recovery/stem.h"

#include "recovery/probe.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

enum {
    TWIN_LIMIT = 10000
};

static const char *const EXTENSIONS[LMSG_STEM_FILE_COUNT] = {
    [LMSG_STEM_RECORDER] = "rec", [LMSG_STEM_SOCKET] = "sock",  [LMSG_STEM_TOKEN] = "token",
    [LMSG_STEM_DRAFT] = "new",    [LMSG_STEM_TRIMMED] = "trim",
};

static bool is_hidden(lmsg_stem_file file) {
    return file == LMSG_STEM_DRAFT || file == LMSG_STEM_TRIMMED;
}

lmsg_stem_path lmsg_stem_path_of(const lmsg_stem *stem, lmsg_stem_file file) {
    char twin[16] = "";
    if (stem->twin > 0) {
        snprintf(twin, sizeof twin, "-%" PRIu32, stem->twin);
    }
    lmsg_stem_path path;
    const int length =
        snprintf(path.text, sizeof path.text, "%s/%s%s.%" PRIu32 "%s.%s", stem->folder,
                 is_hidden(file) ? "." : "", stem->name, stem->pid, twin, EXTENSIONS[file]);
    if (length < 0 || (size_t)length >= sizeof path.text) {
        path.text[0] = '\0';
    }
    return path;
}

bool lmsg_stem_is_plain(lmsg_slice text) {
    for (size_t i = 0; i < text.length; i++) {
        const char c = lmsg_lower(text.data[i]);
        if (!(c >= 'a' && c <= 'z') && !(c >= '0' && c <= '9') && c != '_' && c != '-') {
            return false;
        }
    }
    return true;
}

/* Takes a number only as lmsg_stem_path_of writes it, so that one stem has one spelling. */
static bool parse_number(lmsg_slice text, uint32_t *number) {
    uint64_t wide;
    if (!lmsg_slice_to_u64(text, &wide) || wide > UINT32_MAX || text.data[0] == '0') {
        return false;
    }
    *number = (uint32_t)wide;
    return true;
}

bool lmsg_stem_parse(const char *folder, const char *entry, lmsg_stem *stem, lmsg_stem_file *file) {
    const bool hidden = entry[0] == '.';
    lmsg_slice rest = lmsg_slice_of(hidden ? entry + 1 : entry);
    const lmsg_slice name = lmsg_slice_split(&rest, '.');
    const lmsg_slice numbers = lmsg_slice_split(&rest, '.');
    lmsg_slice twin = numbers;
    const lmsg_slice pid = lmsg_slice_split(&twin, '-');

    *stem = (lmsg_stem){.folder = folder};
    if (name.length == 0 || name.length > LMSG_NAME_LIMIT || !lmsg_stem_is_plain(name) ||
        !parse_number(pid, &stem->pid) ||
        (pid.length < numbers.length && !parse_number(twin, &stem->twin))) {
        return false;
    }
    memcpy(stem->name, name.data, name.length);
    for (*file = 0; *file < LMSG_STEM_FILE_COUNT; (*file)++) {
        if (lmsg_slice_is(rest, EXTENSIONS[*file])) {
            return hidden == is_hidden(*file);
        }
    }
    return false;
}

bool lmsg_stem_has(const lmsg_stem *stem, lmsg_stem_file file) {
    int64_t modified;
    return lmsg_file_modified(lmsg_stem_path_of(stem, file).text, &modified) == 0;
}

void lmsg_stem_remove(const lmsg_stem *stem, lmsg_stem_file file) {
    lmsg_file_remove(lmsg_stem_path_of(stem, file).text);
}

bool lmsg_stem_is_live(const lmsg_stem *stem) {
    lmsg_file recorder;
    const int error = lmsg_file_open(lmsg_stem_path_of(stem, LMSG_STEM_RECORDER).text, &recorder);
    if (error == ENOENT) {
        return lmsg_socket_is_listening(lmsg_stem_path_of(stem, LMSG_STEM_SOCKET).text);
    }
    if (error != 0) {
        return true;
    }
    const bool locked = lmsg_file_is_locked(recorder);
    lmsg_file_close(recorder);
    return locked;
}

int lmsg_stem_take(const lmsg_stem *stem, lmsg_file *draft) {
    return lmsg_file_create(lmsg_stem_path_of(stem, LMSG_STEM_DRAFT).text, draft);
}

void lmsg_stem_release(const lmsg_stem *stem, lmsg_file draft) {
    lmsg_file_close(draft);
    lmsg_stem_remove(stem, LMSG_STEM_DRAFT);
}

/* Claims the first stem from stem->twin on that is not live. Only the plain stem may still have a
 * dead run's recorder. */
static int claim_next(lmsg_stem *stem, lmsg_file *draft) {
    for (; stem->twin < TWIN_LIMIT; stem->twin++) {
        if (stem->twin > 0 && lmsg_stem_has(stem, LMSG_STEM_RECORDER)) {
            continue;
        }
        const int error = lmsg_stem_take(stem, draft);
        if (error == EEXIST) {
            continue;
        }
        if (error != 0) {
            return error;
        }
        if (lmsg_stem_is_live(stem) ||
            (stem->twin > 0 && lmsg_stem_has(stem, LMSG_STEM_RECORDER))) {
            lmsg_stem_release(stem, *draft);
            continue;
        }
        lmsg_stem_remove(stem, LMSG_STEM_SOCKET);
        lmsg_stem_remove(stem, LMSG_STEM_TOKEN);
        return 0;
    }
    return EEXIST;
}

static int move_recorder_aside(const lmsg_stem *stem) {
    lmsg_stem twin = *stem;
    twin.twin = 1;
    lmsg_file draft;
    int error = claim_next(&twin, &draft);
    if (error == 0) {
        error = lmsg_file_rename(lmsg_stem_path_of(stem, LMSG_STEM_RECORDER).text,
                                 lmsg_stem_path_of(&twin, LMSG_STEM_RECORDER).text, false);
        lmsg_stem_release(&twin, draft);
    }
    return error;
}

int lmsg_stem_claim(const char *folder, const char *name, uint32_t pid, lmsg_stem *stem,
                    lmsg_file *draft) {
    *stem = (lmsg_stem){.folder = folder, .pid = pid};
    snprintf(stem->name, sizeof stem->name, "%s", name);
    int error = claim_next(stem, draft);
    if (error == 0 && lmsg_stem_has(stem, LMSG_STEM_RECORDER)) {
        error = move_recorder_aside(stem);
        if (error != 0) {
            lmsg_stem_release(stem, *draft);
        }
    }
    if (error != 0) {
        *draft = LMSG_NO_FILE;
    }
    return error;
}
