/* Game code that is loaded, logs, and is unloaded again. */
#include <lmsg.h>

void plugin_run(int round);

void plugin_run(int round) {
    LMSG_INFO("plugin", "round %d of %s", round, "the plugin");
}
