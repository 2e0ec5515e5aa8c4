/* The logging trials for spdlog: its usual, synchronous logger, writing to the null device. */
#define SPDLOG_ACTIVE_LEVEL SPDLOG_LEVEL_TRACE
#include <spdlog/sinks/basic_file_sink.h>
#include <spdlog/spdlog.h>

#define LOG(unused, ...) SPDLOG_LOGGER_INFO(logger, __VA_ARGS__)
#define LOG_DISABLED(unused, ...) SPDLOG_LOGGER_TRACE(logger, __VA_ARGS__)

static spdlog::logger *logger;

static void logger_start() {
    logger = spdlog::basic_logger_mt("bench", "/dev/null").get();
}

static void logger_flush() {
    logger->flush();
}

static void logger_stop() {
    spdlog::shutdown();
}

#include "logging_trials.h"

int main(int count, char **words) {
    return run_trial(count, words, nullptr);
}
