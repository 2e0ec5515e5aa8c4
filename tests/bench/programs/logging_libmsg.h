/* The logging trials for libmsg, as C or as C++. */
#ifndef BENCH_LOGGING_LIBMSG_H
#define BENCH_LOGGING_LIBMSG_H

#include <lmsg.h>
#include <stdlib.h>

#define FIRST_AND_REST(first, second, ...) first, ##__VA_ARGS__
#define LOG(...) LMSG_INFO("bench", FIRST_AND_REST(__VA_ARGS__))
#define LOG_DISABLED(...) LMSG_TRACE("bench", FIRST_AND_REST(__VA_ARGS__))

static void logger_start(void) {
    static lmsg_config config;
    config.name = "bench";
    config.level = "debug";
    if (lmsg_start(&config) != 0) {
        abort();
    }
}

static void logger_flush(void) {
    lmsg_flush();
}

static void logger_stop(void) {
    lmsg_stop();
}

#include "logging_trials.h"

#endif
