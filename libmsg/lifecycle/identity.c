/* Naming a run, and finding its folder. */
#include "lifecycle/identity.h"

#include "base/allocate.h"
#include "log/log.h"
#include "platform/platform.h"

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
    lmsg_buffer program = {};
    lmsg_program_name(&program);
    fit_name(identity->name, wanted ? lmsg_slice_of(wanted) : lmsg_buffer_slice(&program));
    lmsg_buffer_free(&program);
    if (wanted && strcmp(wanted, identity->name) != 0) {
        lmsg_log_lack("this game is called \"%s\", since a name is a letter and then up to 31 "
                      "letters, digits, _ or -",
                      identity->name);
    }
}

int lmsg_identity_create(lmsg_identity *identity, const char *name, const char *folder) {
    *identity = (lmsg_identity){};
    uint64_t random = 0;
    if (uv_random(nullptr, nullptr, &random, sizeof random, 0, nullptr) != 0) {
        return LMSG_ERROR_SYSTEM;
    }
    snprintf(identity->run, sizeof identity->run, "%016" PRIx64, random);
    choose_name(identity, name);

    lmsg_buffer path = {};
    lmsg_buffer cause = {};
    int result = 0;
    if (lmsg_runtime_folder(folder, true, &path, &cause) != 0) {
        lmsg_log_lack("%s; this run has no recorder and msgcon will not find it. Set LMSG_DIR to a "
                      "folder of your own",
                      lmsg_buffer_text(&cause));
    } else if ((identity->folder = lmsg_slice_copy(lmsg_buffer_slice(&path))) == nullptr) {
        result = LMSG_ERROR_MEMORY;
    }
    lmsg_buffer_free(&path);
    lmsg_buffer_free(&cause);
    return result;
}

void lmsg_identity_free(lmsg_identity *identity) {
    lmsg_free(identity->folder);
}
