/* Naming a run and its files. */
#include "lifecycle/identity.h"

#include "base/allocate.h"
#include "log/log.h"
#include "platform/platform.h"

#include <errno.h>
#include <inttypes.h>
#include <lmsg.h>
#include <stdio.h>
#include <uv.h>

static bool is_letter(char c) {
    return lmsg_lower(c) >= 'a' && lmsg_lower(c) <= 'z';
}

/* A letter, then letters, digits, "_" or "-". */
static void fit_name(char name[LMSG_NAME_LIMIT + 1], lmsg_slice wanted) {
    size_t length = 0;
    for (size_t i = 0; i < wanted.length && length < LMSG_NAME_LIMIT; i++) {
        const char c = wanted.data[i];
        const bool fits = is_letter(c) || (c >= '0' && c <= '9') || c == '_';
        if (length > 0 || is_letter(c)) {
            name[length++] = (char)(fits ? c : '-');
        }
    }
    name[length] = '\0';
    if (length == 0) {
        memcpy(name, "game", sizeof "game");
    }
}

static void choose_name(lmsg_identity *identity, const char *wanted) {
    lmsg_buffer program = {0};
    lmsg_program_name(&program);
    fit_name(identity->name, wanted ? lmsg_slice_of(wanted) : lmsg_buffer_slice(&program));
    lmsg_buffer_free(&program);
    if (wanted && strcmp(wanted, identity->name) != 0) {
        lmsg_log_lack("this game is called \"%s\", since a name is a letter and then up to 31 "
                      "letters, digits, _ or -",
                      identity->name);
    }
}

/* "FOLDER/NAME.PID" for 0, and "FOLDER/NAME.PID-N" for the rest, with an ending. Null if memory ran
 * out. */
static char *numbered_path(const lmsg_identity *identity, uint32_t number, const char *ending) {
    lmsg_buffer path = {0};
    lmsg_buffer_printf(&path, "%s/%s.%" PRIu32, identity->folder, identity->name,
                       lmsg_process_id());
    if (number > 0) {
        lmsg_buffer_printf(&path, "-%" PRIu32, number);
    }
    lmsg_buffer_append_text(&path, ending);
    char *copy = path.failed ? NULL : lmsg_slice_copy(lmsg_buffer_slice(&path));
    lmsg_buffer_free(&path);
    return copy;
}

/* Gives a dead run's recorder the first free number. */
static int move_aside(const lmsg_identity *identity, const char *path) {
    int error = EEXIST;
    for (uint32_t number = 1; error == EEXIST; number++) {
        char *aside = numbered_path(identity, number, ".rec");
        error = aside ? lmsg_file_rename(path, aside, false) : ENOMEM;
        lmsg_free(aside);
    }
    return error;
}

/* The pid may have been used before, or be in use in another container that shares the folder. A
 * dead run's recorder makes way, and a live one's does not. */
static char *claim_stem(const lmsg_identity *identity) {
    for (uint32_t number = 0;; number++) {
        char *path = numbered_path(identity, number, ".rec");
        if (!path) {
            return NULL;
        }
        lmsg_file file;
        bool available = lmsg_file_open(path, &file) != 0;
        if (!available) {
            const bool dead = !lmsg_file_is_locked(file);
            lmsg_file_close(file);
            available = number == 0 && dead && move_aside(identity, path) == 0;
        }
        if (available) {
            *strrchr(path, '.') = '\0';
            return path;
        }
        lmsg_free(path);
    }
}

static bool name_files(lmsg_identity *identity, lmsg_slice folder) {
    identity->folder = lmsg_slice_copy(folder);
    identity->stem = identity->folder ? claim_stem(identity) : NULL;
    if (!identity->stem) {
        return false;
    }
    lmsg_buffer address = {0};
    lmsg_default_address(&address, identity->stem, identity->run);
    identity->address = address.failed ? NULL : lmsg_slice_copy(lmsg_buffer_slice(&address));
    lmsg_buffer_free(&address);
    return identity->address != NULL;
}

int lmsg_identity_create(lmsg_identity *identity, const char *name, const char *folder) {
    *identity = (lmsg_identity){0};
    uint64_t random = 0;
    if (uv_random(NULL, NULL, &random, sizeof random, 0, NULL) != 0) {
        return LMSG_ERROR_SYSTEM;
    }
    snprintf(identity->run, sizeof identity->run, "%016" PRIx64, random);
    choose_name(identity, name);

    lmsg_buffer path = {0};
    lmsg_buffer cause = {0};
    int result = 0;
    if (lmsg_runtime_folder(folder, true, &path, &cause) != 0) {
        lmsg_log_lack("%s; this run has no recorder and msgcon will not find it. Set LMSG_DIR to a "
                      "folder of your own",
                      lmsg_buffer_text(&cause));
    } else if (!name_files(identity, lmsg_buffer_slice(&path))) {
        result = LMSG_ERROR_MEMORY;
    }
    lmsg_buffer_free(&path);
    lmsg_buffer_free(&cause);
    return result;
}

void lmsg_identity_free(lmsg_identity *identity) {
    lmsg_free(identity->folder);
    lmsg_free(identity->stem);
    lmsg_free(identity->address);
}
