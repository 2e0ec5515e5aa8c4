/* The logging trials for Quill, writing to the null device. A bounded queue like libmsg's and a
 * pattern with no padding make it several times faster than its defaults do.
 * bench_logging.py installs Quill and builds this. */
#if __has_include(<quill/Backend.h>)
#include <quill/Backend.h>
#include <quill/Frontend.h>
#include <quill/LogMacros.h>
#include <quill/Logger.h>
#include <quill/sinks/FileSink.h>

#define LOG(unused, ...) LOG_INFO(logger, __VA_ARGS__)
#define LOG_DISABLED(unused, ...) LOG_DEBUG(logger, __VA_ARGS__)

struct bounded_queue : quill::FrontendOptions {
    static constexpr quill::QueueType queue_type = quill::QueueType::BoundedBlocking;
    static constexpr uint32_t initial_queue_capacity = 256 * 1024;
};
using frontend = quill::FrontendImpl<bounded_queue>;

static quill::LoggerImpl<bounded_queue> *logger;

static void logger_start() {
    quill::BackendOptions options;
    options.error_notifier = [](const std::string &) {}; /* it reports each wait for room */
    quill::Backend::start(options);
    logger = frontend::create_or_get_logger(
        "bench", frontend::create_or_get_sink<quill::FileSink>("/dev/null"),
        quill::PatternFormatterOptions{"%(time) %(thread_id) %(log_level) %(logger) "
                                       "%(short_source_location) %(message)"});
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
