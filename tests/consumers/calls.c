/* One log call of each level, each with a value that nothing else uses. */
#include <lmsg.h>

int costly(void);
void calls(int parameter);

static int helper(void) {
    return 1;
}

void calls(int parameter) {
    const double local = 1.5;
    LMSG_TRACE("secret", "at-trace %d", costly());
    LMSG_PLOT("at-plot", local);
    LMSG_DEBUG("secret", "at-debug %d", parameter);
    LMSG_INFO("secret", "at-info %f", local);
    LMSG_WARN("kept", "at-warn");
    LMSG_ERROR("kept", "at-error %d", helper());
    LMSG_FATAL("kept", "at-fatal");
}
