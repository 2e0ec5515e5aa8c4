/* The logging trials for Quill, with its default settings, writing to the null device.
 * bench_logging.py installs Quill and builds this. */
#if __has_include(<quill/Backend.h>)
#include <quill/Backend.h>
#include <quill/Frontend.h>
#include <quill/LogMacros.h>
#include <quill/Logger.h>
#include <quill/sinks/FileSink.h>

#define LOG(unused, ...) LOG_INFO(logger, __VA_ARGS__)
#define LOG_DISABLED(unused, ...) LOG_DEBUG(logger, __VA_ARGS__)

static quill::Logger *logger;

static void logger_start() {
    quill::Backend::start();
    logger = quill::Frontend::create_or_get_logger(
        "bench", quill::Frontend::create_or_get_sink<quill::FileSink>("/dev/null"));
}

static void logger_flush() {
    logger->flush_log();
}

static void logger_stop() {
    quill::Backend::stop();
}

#include "logging_trials.h"

int main(int count, char **words) {
    return run_trial(count, words, nullptr);
}
#endif
