/* Routes spdlog into libmsg, beside the sinks that a logger already has.
 *
 *     c++ -std=c++23 spdlog_log.cpp $(pkg-config --cflags --libs libmsg spdlog) */
#include "lmsg_sink.h"

#include <spdlog/spdlog.h>

int main() {
    lmsg_config config{};
    config.name = "spdlog-game";
    lmsg_start(&config);
    spdlog::default_logger()->sinks().push_back(std::make_shared<lmsg_sink>());

    spdlog::info("loaded {} levels", 3);
    spdlog::default_logger()->clone("audio")->warn("no output device");
    lmsg_stop();
}
