/* Commands that make the game misbehave, to show how a console copes. */
#include "core/modules.h"
#include "core/platform.h"

#include <inttypes.h>
#include <lmsg.h>
#include <signal.h>

static void flood(lmsg_call *call, void *) {
    const uint64_t lines = lmsg_arg_uint(call, "lines");
    for (uint64_t line = 1; line <= lines; line++) {
        LMSG_INFO("flood", "line %" PRIu64, line);
    }
}

static void hang(lmsg_call *call, void *) {
    const double seconds = lmsg_arg_double(call, "seconds");
    LMSG_WARN("core", "hanging for %g s", seconds);
    platform_sleep(seconds);
}

static void crash(lmsg_call *, void *) {
    LMSG_FATAL("core", "crashing on purpose; this is the last line");
    raise(SIGSEGV);
}

static bool start(void *, struct engine *, struct problem *) {
    lmsg_add_command("flood", "lines:uint32", "Log numbered lines at once", flood, nullptr,
                     nullptr);
    lmsg_add_command("hang", "seconds:double:0..86400", "Freeze the game", hang, nullptr, nullptr);
    lmsg_add_command("crash", "", "Die of a segmentation fault", crash, nullptr, nullptr);
    return true;
}

const struct module trouble_module = {.name = "trouble", .start = start};
