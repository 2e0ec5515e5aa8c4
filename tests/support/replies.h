/* For unit tests of libmsg: runs command lines as a game would, and checks what they reply. */
#ifndef TESTS_SUPPORT_REPLIES_H
#define TESTS_SUPPORT_REPLIES_H

#include "unit.h"

#include <lmsg.h>
#include <stdio.h>

typedef struct reply {
    int count; /* of callbacks */
    bool failed;
    char output[16384];
    char error[1024];
} reply;

static inline void take_reply(const char *output, const char *error, void *user) {
    reply *taken = user;
    taken->count++;
    taken->failed = error != nullptr;
    snprintf(taken->output, sizeof taken->output, "%s", output);
    snprintf(taken->error, sizeof taken->error, "%s", error ? error : "");
}

/* The reply of a line that does not wait, good until the next. */
static inline const reply *run_line(const char *line) {
    static reply taken;
    taken.count = 0;
    const int status = lmsg_run(line, take_reply, &taken);
    assert_int_equal(taken.count, 1);
    assert_int_equal(status != 0, taken.failed);
    return &taken;
}

#define assert_holds(text, part)                             \
    do {                                                     \
        const char *whole_ = (text);                         \
        if (!strstr(whole_, (part))) {                       \
            fail_msg("\"%s\" lacks \"%s\"", whole_, (part)); \
        }                                                    \
    } while (0)

#define assert_prints(line, text)                    \
    do {                                             \
        const reply *reply_ = run_line(line);        \
        assert_string_equal(reply_->error, "");      \
        assert_string_equal(reply_->output, (text)); \
    } while (0)

#define assert_refused(line, part) assert_holds(run_line(line)->error, (part))

#endif
